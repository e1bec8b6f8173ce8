version: 1
interactions:
  - request:
      method: POST
      uri: https://api.openai.com/v1/chat/completions
      headers: {}
      body:
        type: json
        content:
          model: gpt-4o-mini
          messages:
            - role: user
              content: Say hello
    response:
      status: 200
      headers:
        content-type:
          - application/json
      body:
        type: json
        content:
          id: chatcmpl-9b458d947315b20548770afae2ae9
          object: chat.completion
          created: 1767225600
          model: gpt-4o-mini
          choices:
            - index: 0
              message:
                role: assistant
                content: Hello!
                refusal: null
                annotations: []
              finish_reason: stop
              logprobs: null
          usage:
            prompt_tokens: 6
            completion_tokens: 2
            total_tokens: 8
            prompt_tokens_details:
              cached_tokens: 0
              audio_tokens: 0
            completion_tokens_details:
              reasoning_tokens: 0
              audio_tokens: 0
              accepted_prediction_tokens: 0
              rejected_prediction_tokens: 0
          service_tier: default
          system_fingerprint: fp_d4eab297e4
origin: synthetic
