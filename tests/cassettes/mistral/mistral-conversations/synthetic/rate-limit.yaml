version: 1
interactions:
  - request:
      method: POST
      uri: https://api.mistral.ai/v1/conversations
      headers: {}
      body:
        type: json
        content:
          model: synthetic
          inputs:
            - type: message.input
              role: user
              content: What is the capital of France? Answer with its name alone.
          completion_args:
            max_tokens: 4096
          store: false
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
          object: error
          message: Rate limit exceeded
          type: rate_limited
          param: null
          code: "1300"
  - request:
      method: POST
      uri: https://api.mistral.ai/v1/conversations
      headers: {}
      body:
        type: json
        content:
          model: synthetic
          inputs:
            - type: message.input
              role: user
              content: What is the capital of France? Answer with its name alone.
          completion_args:
            max_tokens: 4096
          store: false
          stream: false
    response:
      status: 200
      headers:
        content-type:
          - application/json
      body:
        type: json
        content:
          object: conversation.response
          conversation_id: conv_2ca28bf4a3858a37018de48f409b3b5d
          outputs:
            - object: entry
              type: message.output
              created_at: "2026-01-01T00:00:00Z"
              completed_at: "2026-01-01T00:00:00Z"
              id: msg_620b0489676f2ba83920449d0a7949ce
              model: synthetic
              role: assistant
              content: Paris
          usage:
            prompt_tokens: 18
            completion_tokens: 2
            total_tokens: 20
          guardrails: null
synthetic: Recorded from the fake model by scripts/fixtures.ts
