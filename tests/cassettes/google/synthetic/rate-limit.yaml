version: 1
interactions:
  - request:
      method: POST
      uri: https://generativelanguage.googleapis.com/v1beta/models/synthetic:generateContent
      headers: {}
      body:
        type: json
        content:
          contents:
            - role: user
              parts:
                - text: What is the capital of France? Answer with its name alone.
          generationConfig:
            maxOutputTokens: 4096
    response:
      status: 429
      headers:
        content-type:
          - application/json; charset=UTF-8
        retry-after:
          - "1"
        retry-after-ms:
          - "1000"
      body:
        type: json
        content:
          error:
            code: 429
            message: Resource has been exhausted (e.g. check quota).
            status: RESOURCE_EXHAUSTED
            details:
              - "@type": type.googleapis.com/google.rpc.RetryInfo
                retryDelay: "1s"
  - request:
      method: POST
      uri: https://generativelanguage.googleapis.com/v1beta/models/synthetic:generateContent
      headers: {}
      body:
        type: json
        content:
          contents:
            - role: user
              parts:
                - text: What is the capital of France? Answer with its name alone.
          generationConfig:
            maxOutputTokens: 4096
    response:
      status: 200
      headers:
        content-type:
          - application/json; charset=UTF-8
      body:
        type: json
        content:
          candidates:
            - content:
                parts:
                  - text: Paris
                    thoughtSignature: Eqa4aTLnyL6jT4Qp66HwJg9aumucZemHnYCAdDsrjcwynqEj6iObII00X9cFTi9z
                role: model
              finishReason: STOP
              index: 0
          usageMetadata:
            promptTokenCount: 18
            candidatesTokenCount: 2
            totalTokenCount: 20
            promptTokensDetails:
              - modality: TEXT
                tokenCount: 18
            serviceTier: standard
          modelVersion: synthetic
          responseId: "4877526d7648170d958108"
synthetic: Recorded from the fake model by scripts/fixtures.ts
