version: 1
interactions:
  - request:
      method: POST
      uri: https://api.openai.com/v1/responses
      headers: {}
      body:
        type: json
        content:
          model: synthetic
          input:
            - role: user
              content:
                - type: input_text
                  text: What is the capital of France? Answer with its name alone.
          max_output_tokens: 4096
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
          error:
            message: Rate limit reached for requests
            type: requests
            param: null
            code: rate_limit_exceeded
  - request:
      method: POST
      uri: https://api.openai.com/v1/responses
      headers: {}
      body:
        type: json
        content:
          model: synthetic
          input:
            - role: user
              content:
                - type: input_text
                  text: What is the capital of France? Answer with its name alone.
          max_output_tokens: 4096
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
          id: resp_e66cd634e1a7dc71f9ab3873a7221ade7ae9f1ba7975fc19a5
          object: response
          created_at: 1767225600
          status: completed
          background: false
          completed_at: 1767225600
          error: null
          frequency_penalty: 0
          incomplete_details: null
          instructions: null
          max_output_tokens: 4096
          max_tool_calls: null
          model: synthetic
          moderation: null
          output:
            - id: msg_686bbb8057487ba34dabab8728b305da60c9a34f9f7c821d37
              type: message
              status: completed
              content:
                - type: output_text
                  annotations: []
                  logprobs: []
                  text: Paris
              role: assistant
          parallel_tool_calls: true
          presence_penalty: 0
          previous_response_id: null
          prompt_cache_key: null
          prompt_cache_retention: null
          reasoning:
            effort: null
            summary: null
          safety_identifier: null
          service_tier: default
          store: false
          temperature: 1
          text:
            verbosity: medium
            format:
              type: text
          tool_choice: auto
          tools: []
          top_logprobs: 0
          top_p: 1
          truncation: disabled
          usage:
            input_tokens: 18
            input_tokens_details:
              cache_write_tokens: 0
              cached_tokens: 0
            output_tokens: 2
            output_tokens_details:
              reasoning_tokens: 0
            total_tokens: 20
          user: null
          metadata: {}
synthetic: Recorded from the fake model by scripts/fixtures.ts
