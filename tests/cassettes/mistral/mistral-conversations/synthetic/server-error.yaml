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
      status: 500
      headers:
        content-type:
          - application/json
        retry-after:
          - "0"
        retry-after-ms:
          - "1"
      body:
        type: json
        content:
          object: error
          message: Service unavailable.
          type: internal_server_error
          param: null
          code: "1000"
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
      status: 503
      headers:
        content-type:
          - application/json
        retry-after:
          - "0"
        retry-after-ms:
          - "1"
      body:
        type: json
        content:
          object: error
          message: Service unavailable.
          type: internal_server_error
          param: null
          code: "3800"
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
          conversation_id: conv_84b0d2ac4bdcd56a8383c83558da3179
          outputs:
            - object: entry
              type: message.output
              created_at: "2026-01-01T00:00:00Z"
              completed_at: "2026-01-01T00:00:00Z"
              id: msg_4fb414658bd90fe3c5741f4d76747c2a
              model: synthetic
              role: assistant
              content: Paris
          usage:
            prompt_tokens: 18
            completion_tokens: 2
            total_tokens: 20
          guardrails: null
synthetic: Recorded from the fake model by scripts/fixtures.ts
