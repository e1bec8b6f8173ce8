version: 1
interactions:
  - request:
      method: POST
      uri: https://api.cohere.com/v2/chat
      headers: {}
      body:
        type: json
        content:
          model: synthetic
          messages:
            - role: user
              content: What is the capital of France? Answer with its name alone.
          max_tokens: 4096
          stream: false
    response:
      status: 429
      headers:
        content-type:
          - application/json
        retry-after:
          - "1"
        retry-after-ms:
          - "1000"
      body:
        type: json
        content:
          id: de4fad23-a36e-24ab-0277-2a035ce63427
          message: You are past the per minute request limit, please wait and try again later.
  - request:
      method: POST
      uri: https://api.cohere.com/v2/chat
      headers: {}
      body:
        type: json
        content:
          model: synthetic
          messages:
            - role: user
              content: What is the capital of France? Answer with its name alone.
          max_tokens: 4096
          stream: false
    response:
      status: 200
      headers:
        content-type:
          - application/json
      body:
        type: json
        content:
          id: "2364e578-97dc-6438-f13c-23dfd9b6ef32"
          message:
            role: assistant
            content:
              - type: text
                text: Paris
          finish_reason: COMPLETE
          usage:
            billed_units:
              input_tokens: 18
              output_tokens: 2
            tokens:
              input_tokens: 18
              output_tokens: 2
synthetic: Recorded from the fake model by scripts/fixtures.ts
