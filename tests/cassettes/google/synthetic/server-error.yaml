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
      status: 500
      headers:
        content-type:
          - application/json; charset=UTF-8
        retry-after:
          - "0"
        retry-after-ms:
          - "1"
      body:
        type: json
        content:
          error:
            code: 500
            message: Internal error encountered.
            status: INTERNAL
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
      status: 503
      headers:
        content-type:
          - application/json; charset=UTF-8
        retry-after:
          - "0"
        retry-after-ms:
          - "1"
      body:
        type: json
        content:
          error:
            code: 503
            message: The model is overloaded. Please try again later.
            status: UNAVAILABLE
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
          responseId: "7526c9abb36e6f215f862f"
synthetic: Recorded from the fake model by scripts/fixtures.ts
