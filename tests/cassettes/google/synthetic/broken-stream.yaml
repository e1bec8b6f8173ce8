version: 1
interactions:
  - request:
      method: POST
      uri: https://generativelanguage.googleapis.com/v1beta/models/synthetic:streamGenerateContent?alt=sse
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
          - text/event-stream
      body:
        type: text
        content: |+
          data: {"candidates":[{"content":{"parts":[{"text":"The"}],"role":"model"},"index":0}],"usageMetadata":{"promptTokenCount":18,"candidatesTokenCount":2,"totalTokenCount":20,"promptTokensDetails":[{"modality":"TEXT","tokenCount":18}],"serviceTier":"standard"},"modelVersion":"synthetic","responseId":"3f137ebe38adc7777b8334"}

          data: {"candidates":[{"content":{"parts":[{"text":" capital"}],"role":"model"},"index":0}],"usageMetadata":{"promptTokenCount":18,"candidatesTokenCount":3,"totalTokenCount":21,"promptTokensDetails":[{"modality":"TEXT","tokenCount":18}],"serviceTier":"standard"},"modelVersion":"synthetic","responseId":"3f137ebe38adc7777b8334"}

          data: {"error":{"code":503,"message":"The model is overloaded. Please try again later.","status":"UNAVAILABLE"}}

      line_ends: crlf
  - request:
      method: POST
      uri: https://generativelanguage.googleapis.com/v1beta/models/synthetic:streamGenerateContent?alt=sse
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
          - text/event-stream
      body:
        type: text
        content: |+
          data: {"candidates":[{"content":{"parts":[{"text":"Paris"}],"role":"model"},"index":0}],"usageMetadata":{"promptTokenCount":18,"candidatesTokenCount":2,"totalTokenCount":20,"promptTokensDetails":[{"modality":"TEXT","tokenCount":18}],"serviceTier":"standard"},"modelVersion":"synthetic","responseId":"e064c7a7d634d0f6d6c630"}

          data: {"candidates":[{"content":{"parts":[{"text":"","thoughtSignature":"Eq0O7Bq0HDIG59Zf7TOnIThw1SgR7ynVbm1jtU8iKwlhXn3rMAC7cW72MijiP72g"}],"role":"model"},"finishReason":"STOP","index":0}],"usageMetadata":{"promptTokenCount":18,"candidatesTokenCount":2,"totalTokenCount":20,"promptTokensDetails":[{"modality":"TEXT","tokenCount":18}],"serviceTier":"standard"},"modelVersion":"synthetic","responseId":"e064c7a7d634d0f6d6c630"}

      line_ends: crlf
synthetic: Recorded from the fake model by scripts/fixtures.ts
