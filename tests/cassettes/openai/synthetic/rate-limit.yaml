version: 1
interactions:
  - request:
      method: POST
      uri: https://api.openai.com/v1/chat/completions
      headers: {}
      body:
        type: json
        content:
          model: synthetic
          messages:
            - role: user
              content: What is the capital of France? Answer with its name alone.
          max_completion_tokens: 4096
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
      uri: https://api.openai.com/v1/chat/completions
      headers: {}
      body:
        type: json
        content:
          model: synthetic
          messages:
            - role: user
              content: What is the capital of France? Answer with its name alone.
          max_completion_tokens: 4096
          stream: false
    response:
      status: 200
      headers:
        content-type:
          - application/json
      body:
        type: json
        content:
          id: chatcmpl-cf31bcdaf5c5de13b807c23e67c3d
          object: chat.completion
          created: 1767225600
          model: synthetic
          choices:
            - index: 0
              message:
                role: assistant
                content: Paris
                refusal: null
                annotations: []
              finish_reason: stop
              logprobs: null
          usage:
            prompt_tokens: 18
            completion_tokens: 2
            total_tokens: 20
            prompt_tokens_details:
              cached_tokens: 0
              audio_tokens: 0
            completion_tokens_details:
              reasoning_tokens: 0
              audio_tokens: 0
              accepted_prediction_tokens: 0
              rejected_prediction_tokens: 0
          service_tier: default
          system_fingerprint: fp_7b84033656
synthetic: Recorded from the fake model by scripts/fixtures.ts
