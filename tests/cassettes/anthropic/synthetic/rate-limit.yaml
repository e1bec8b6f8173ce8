version: 1
interactions:
  - request:
      method: POST
      uri: https://api.anthropic.com/v1/messages
      headers: {}
      body:
        type: json
        content:
          model: synthetic
          max_tokens: 4096
          messages:
            - role: user
              content:
                - type: text
                  text: What is the capital of France? Answer with its name alone.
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
          type: error
          error:
            type: rate_limit_error
            message: This request would exceed the rate limit for your organization of 50 requests per minute.
          request_id: req_e695f23cb4d29d68cd19a55e
  - request:
      method: POST
      uri: https://api.anthropic.com/v1/messages
      headers: {}
      body:
        type: json
        content:
          model: synthetic
          max_tokens: 4096
          messages:
            - role: user
              content:
                - type: text
                  text: What is the capital of France? Answer with its name alone.
          stream: false
    response:
      status: 200
      headers:
        content-type:
          - application/json
      body:
        type: json
        content:
          model: synthetic
          id: msg_40e51afafadbcfe96149621e
          type: message
          role: assistant
          content:
            - type: text
              text: Paris
          stop_reason: end_turn
          stop_sequence: null
          stop_details: null
          usage:
            input_tokens: 18
            cache_creation_input_tokens: 0
            cache_read_input_tokens: 0
            cache_creation:
              ephemeral_5m_input_tokens: 0
              ephemeral_1h_input_tokens: 0
            output_tokens: 2
            service_tier: standard
            inference_geo: not_available
synthetic: Recorded from the fake model by scripts/fixtures.ts
