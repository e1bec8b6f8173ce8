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
          stream: true
          tools:
            - type: function
              function:
                name: refund
                description: Refunds an order in full
                parameters:
                  $schema: https://json-schema.org/draft/2020-12/schema
                  type: object
                  properties:
                    order:
                      type: string
                      description: The order's number
                  required:
                    - order
                  additionalProperties: false
          stream_options:
            include_usage: true
          messages:
            - role: system
              content: You refund orders when customers ask.
            - role: user
              content: Please refund order A7-2
    response:
      status: 200
      headers:
        content-type:
          - text/event-stream; charset=utf-8
      body:
        type: text
        content: |+
          data: {"id":"chatcmpl-8cd4a9ee6cb04e498b8bf32691bfe","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"role":"assistant","content":null,"refusal":null}}]}

          data: {"id":"chatcmpl-8cd4a9ee6cb04e498b8bf32691bfe","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"id":"call_bd794ec8b4edab4b768c7ff7","type":"function","function":{"name":"refund","arguments":""}}]}}]}

          data: {"id":"chatcmpl-8cd4a9ee6cb04e498b8bf32691bfe","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"{"}}]}}]}

          data: {"id":"chatcmpl-8cd4a9ee6cb04e498b8bf32691bfe","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\""}}]}}]}

          data: {"id":"chatcmpl-8cd4a9ee6cb04e498b8bf32691bfe","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"order"}}]}}]}

          data: {"id":"chatcmpl-8cd4a9ee6cb04e498b8bf32691bfe","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\""}}]}}]}

          data: {"id":"chatcmpl-8cd4a9ee6cb04e498b8bf32691bfe","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":":"}}]}}]}

          data: {"id":"chatcmpl-8cd4a9ee6cb04e498b8bf32691bfe","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\""}}]}}]}

          data: {"id":"chatcmpl-8cd4a9ee6cb04e498b8bf32691bfe","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"A7"}}]}}]}

          data: {"id":"chatcmpl-8cd4a9ee6cb04e498b8bf32691bfe","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"-"}}]}}]}

          data: {"id":"chatcmpl-8cd4a9ee6cb04e498b8bf32691bfe","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"2"}}]}}]}

          data: {"id":"chatcmpl-8cd4a9ee6cb04e498b8bf32691bfe","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\""}}]}}]}

          data: {"id":"chatcmpl-8cd4a9ee6cb04e498b8bf32691bfe","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"}"}}]}}]}

          data: {"id":"chatcmpl-8cd4a9ee6cb04e498b8bf32691bfe","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":"tool_calls","delta":{}}]}

          data: {"id":"chatcmpl-8cd4a9ee6cb04e498b8bf32691bfe","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":{"prompt_tokens":82,"completion_tokens":6,"total_tokens":88,"prompt_tokens_details":{"cached_tokens":0,"audio_tokens":0},"completion_tokens_details":{"reasoning_tokens":0,"audio_tokens":0,"accepted_prediction_tokens":0,"rejected_prediction_tokens":0}},"choices":[]}

          data: [DONE]

  - request:
      method: POST
      uri: https://api.openai.com/v1/chat/completions
      headers: {}
      body:
        type: json
        content:
          model: gpt-4o-mini
          stream: true
          tools:
            - type: function
              function:
                name: refund
                description: Refunds an order in full
                parameters:
                  $schema: https://json-schema.org/draft/2020-12/schema
                  type: object
                  properties:
                    order:
                      type: string
                      description: The order's number
                  required:
                    - order
                  additionalProperties: false
          stream_options:
            include_usage: true
          messages:
            - role: system
              content: You refund orders when customers ask.
            - role: user
              content: Please refund order A7-2
            - role: assistant
              content: ""
              tool_calls:
                - id: call_bd794ec8b4edab4b768c7ff7
                  type: function
                  function:
                    name: refund
                    arguments: "{\"order\":\"A7-2\"}"
            - role: tool
              content: "{\"euros\":12}"
              name: refund
              tool_call_id: call_bd794ec8b4edab4b768c7ff7
    response:
      status: 200
      headers:
        content-type:
          - text/event-stream; charset=utf-8
      body:
        type: text
        content: |+
          data: {"id":"chatcmpl-b9b0b2c2dabade2288cac4211398c","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"role":"assistant","content":"","refusal":null}}]}

          data: {"id":"chatcmpl-b9b0b2c2dabade2288cac4211398c","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"content":"I"}}]}

          data: {"id":"chatcmpl-b9b0b2c2dabade2288cac4211398c","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"content":" refunded"}}]}

          data: {"id":"chatcmpl-b9b0b2c2dabade2288cac4211398c","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"content":" 12"}}]}

          data: {"id":"chatcmpl-b9b0b2c2dabade2288cac4211398c","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"content":" euros"}}]}

          data: {"id":"chatcmpl-b9b0b2c2dabade2288cac4211398c","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"content":"."}}]}

          data: {"id":"chatcmpl-b9b0b2c2dabade2288cac4211398c","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":"stop","delta":{}}]}

          data: {"id":"chatcmpl-b9b0b2c2dabade2288cac4211398c","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_05f82d8ab3","obfuscation":"","usage":{"prompt_tokens":97,"completion_tokens":5,"total_tokens":102,"prompt_tokens_details":{"cached_tokens":0,"audio_tokens":0},"completion_tokens_details":{"reasoning_tokens":0,"audio_tokens":0,"accepted_prediction_tokens":0,"rejected_prediction_tokens":0}},"choices":[]}

          data: [DONE]

origin: synthetic
