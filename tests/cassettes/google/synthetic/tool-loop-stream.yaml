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
                - text: "Call get_temperature once, for the city \"Madrid\". Then answer with the number alone."
          tools:
            - functionDeclarations:
                - name: get_temperature
                  description: Gives the temperature in a city now, in Celsius.
                  parametersJsonSchema:
                    type: object
                    properties:
                      city:
                        type: string
                    required:
                      - city
                    additionalProperties: false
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
          data: {"candidates":[{"content":{"parts":[{"functionCall":{"name":"get_temperature","args":{"city":"Madrid"},"id":"1e874eea"},"thoughtSignature":"Eq6jT4Qp66HwJg9aumucZemHnYCAdDsrjcwynqEj6iObII00X9cFTi9zDY7qwr07"}],"role":"model"},"index":0}],"usageMetadata":{"promptTokenCount":69,"candidatesTokenCount":9,"totalTokenCount":78,"promptTokensDetails":[{"modality":"TEXT","tokenCount":69}],"serviceTier":"standard"},"modelVersion":"synthetic","responseId":"dff310a5b0e32a9349c612"}

          data: {"candidates":[{"content":{"parts":[{"text":""}],"role":"model"},"finishReason":"STOP","index":0}],"usageMetadata":{"promptTokenCount":69,"candidatesTokenCount":9,"totalTokenCount":78,"promptTokensDetails":[{"modality":"TEXT","tokenCount":69}],"serviceTier":"standard"},"modelVersion":"synthetic","responseId":"dff310a5b0e32a9349c612"}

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
                - text: "Call get_temperature once, for the city \"Madrid\". Then answer with the number alone."
            - role: model
              parts:
                - functionCall:
                    id: "1e874eea"
                    name: get_temperature
                    args:
                      city: Madrid
                  thoughtSignature: Eq6jT4Qp66HwJg9aumucZemHnYCAdDsrjcwynqEj6iObII00X9cFTi9zDY7qwr07
            - role: user
              parts:
                - functionResponse:
                    id: "1e874eea"
                    name: get_temperature
                    response:
                      output: "31"
          tools:
            - functionDeclarations:
                - name: get_temperature
                  description: Gives the temperature in a city now, in Celsius.
                  parametersJsonSchema:
                    type: object
                    properties:
                      city:
                        type: string
                    required:
                      - city
                    additionalProperties: false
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
          data: {"candidates":[{"content":{"parts":[{"text":"31"}],"role":"model"},"index":0}],"usageMetadata":{"promptTokenCount":88,"candidatesTokenCount":1,"totalTokenCount":89,"promptTokensDetails":[{"modality":"TEXT","tokenCount":88}],"serviceTier":"standard"},"modelVersion":"synthetic","responseId":"1a7424db07809634f9a543"}

          data: {"candidates":[{"content":{"parts":[{"text":"","thoughtSignature":"EqIG59Zf7TOnIThw1SgR7ynVbm1jtU8iKwlhXn3rMAC7cW72MijiP72gbhjJ3XzE"}],"role":"model"},"finishReason":"STOP","index":0}],"usageMetadata":{"promptTokenCount":88,"candidatesTokenCount":1,"totalTokenCount":89,"promptTokensDetails":[{"modality":"TEXT","tokenCount":88}],"serviceTier":"standard"},"modelVersion":"synthetic","responseId":"1a7424db07809634f9a543"}

      line_ends: crlf
synthetic: Recorded from the fake model by scripts/fixtures.ts
