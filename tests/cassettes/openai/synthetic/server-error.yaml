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
          error:
            message: The server had an error while processing your request. Sorry about that!
            type: server_error
            param: null
            code: null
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
          error:
            message: The engine is currently overloaded, please try again later.
            type: server_error
            param: null
            code: null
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
          id: chatcmpl-bea6c88f58f0476f7b8e1d2fd217e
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
          system_fingerprint: fp_fbcd94f7e9
synthetic: Recorded from the fake model by scripts/fixtures.ts
