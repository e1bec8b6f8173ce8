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
          stream: true
          stream_options:
            include_usage: true
    response:
      status: 200
      headers:
        content-type:
          - text/event-stream; charset=utf-8
      body:
        type: text
        content: |+
          data: {"id":"chatcmpl-e1ceb2f75c15f37fe3f1f5e41a1b5","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_d71042dbbb","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"role":"assistant","content":"","refusal":null}}]}

          data: {"id":"chatcmpl-e1ceb2f75c15f37fe3f1f5e41a1b5","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_d71042dbbb","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"content":"The"}}]}

          data: {"id":"chatcmpl-e1ceb2f75c15f37fe3f1f5e41a1b5","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_d71042dbbb","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"content":" capital"}}]}

          data: {"id":"chatcmpl-e1ceb2f75c15f37fe3f1f5e41a1b5","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_d71042dbbb","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"content":" is"}}]}

          data: {"error":{"message":"The engine is currently overloaded, please try again later.","type":"server_error","param":null,"code":null}}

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
          stream: true
          stream_options:
            include_usage: true
    response:
      status: 200
      headers:
        content-type:
          - text/event-stream; charset=utf-8
      body:
        type: text
        content: |+
          data: {"id":"chatcmpl-611ac1db76ca94e1b937e273c77a7","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_d71042dbbb","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"role":"assistant","content":"","refusal":null}}]}

          data: {"id":"chatcmpl-611ac1db76ca94e1b937e273c77a7","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_d71042dbbb","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"content":"Paris"}}]}

          data: {"id":"chatcmpl-611ac1db76ca94e1b937e273c77a7","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_d71042dbbb","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":"stop","delta":{}}]}

          data: {"id":"chatcmpl-611ac1db76ca94e1b937e273c77a7","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_d71042dbbb","obfuscation":"","usage":{"prompt_tokens":18,"completion_tokens":2,"total_tokens":20,"prompt_tokens_details":{"cached_tokens":0,"audio_tokens":0},"completion_tokens_details":{"reasoning_tokens":0,"audio_tokens":0,"accepted_prediction_tokens":0,"rejected_prediction_tokens":0}},"choices":[]}

          data: [DONE]

synthetic: Recorded from the fake model by scripts/fixtures.ts
