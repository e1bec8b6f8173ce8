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
              content: "Call get_temperature once, for the city \"Madrid\". Then answer with the number alone."
          tools:
            - type: function
              function:
                name: get_temperature
                description: Gives the temperature in a city now, in Celsius.
                parameters:
                  type: object
                  properties:
                    city:
                      type: string
                  required:
                    - city
                  additionalProperties: false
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
          data: {"id":"chatcmpl-cf4924e86ae0dda194348dc9481b5","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_b4fcedb314","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"role":"assistant","content":null,"refusal":null}}]}

          data: {"id":"chatcmpl-cf4924e86ae0dda194348dc9481b5","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_b4fcedb314","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"id":"call_a61e968e1b1f6c04c2ef1fe8","type":"function","function":{"name":"get_temperature","arguments":""}}]}}]}

          data: {"id":"chatcmpl-cf4924e86ae0dda194348dc9481b5","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_b4fcedb314","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"{"}}]}}]}

          data: {"id":"chatcmpl-cf4924e86ae0dda194348dc9481b5","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_b4fcedb314","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\""}}]}}]}

          data: {"id":"chatcmpl-cf4924e86ae0dda194348dc9481b5","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_b4fcedb314","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"city"}}]}}]}

          data: {"id":"chatcmpl-cf4924e86ae0dda194348dc9481b5","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_b4fcedb314","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\""}}]}}]}

          data: {"id":"chatcmpl-cf4924e86ae0dda194348dc9481b5","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_b4fcedb314","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":":"}}]}}]}

          data: {"id":"chatcmpl-cf4924e86ae0dda194348dc9481b5","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_b4fcedb314","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\""}}]}}]}

          data: {"id":"chatcmpl-cf4924e86ae0dda194348dc9481b5","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_b4fcedb314","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"Madrid"}}]}}]}

          data: {"id":"chatcmpl-cf4924e86ae0dda194348dc9481b5","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_b4fcedb314","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\""}}]}}]}

          data: {"id":"chatcmpl-cf4924e86ae0dda194348dc9481b5","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_b4fcedb314","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"}"}}]}}]}

          data: {"id":"chatcmpl-cf4924e86ae0dda194348dc9481b5","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_b4fcedb314","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":"tool_calls","delta":{}}]}

          data: {"id":"chatcmpl-cf4924e86ae0dda194348dc9481b5","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_b4fcedb314","obfuscation":"","usage":{"prompt_tokens":69,"completion_tokens":9,"total_tokens":78,"prompt_tokens_details":{"cached_tokens":0,"audio_tokens":0},"completion_tokens_details":{"reasoning_tokens":0,"audio_tokens":0,"accepted_prediction_tokens":0,"rejected_prediction_tokens":0}},"choices":[]}

          data: [DONE]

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
              content: "Call get_temperature once, for the city \"Madrid\". Then answer with the number alone."
            - role: assistant
              tool_calls:
                - id: call_a61e968e1b1f6c04c2ef1fe8
                  type: function
                  function:
                    name: get_temperature
                    arguments: "{\"city\":\"Madrid\"}"
            - role: tool
              tool_call_id: call_a61e968e1b1f6c04c2ef1fe8
              content: "31"
          tools:
            - type: function
              function:
                name: get_temperature
                description: Gives the temperature in a city now, in Celsius.
                parameters:
                  type: object
                  properties:
                    city:
                      type: string
                  required:
                    - city
                  additionalProperties: false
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
          data: {"id":"chatcmpl-263b15a1284212a971a3436b8b07c","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_b4fcedb314","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"role":"assistant","content":"","refusal":null}}]}

          data: {"id":"chatcmpl-263b15a1284212a971a3436b8b07c","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_b4fcedb314","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"content":"31"}}]}

          data: {"id":"chatcmpl-263b15a1284212a971a3436b8b07c","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_b4fcedb314","obfuscation":"","usage":null,"choices":[{"index":0,"logprobs":null,"finish_reason":"stop","delta":{}}]}

          data: {"id":"chatcmpl-263b15a1284212a971a3436b8b07c","object":"chat.completion.chunk","created":1767225600,"model":"synthetic","service_tier":"default","system_fingerprint":"fp_b4fcedb314","obfuscation":"","usage":{"prompt_tokens":85,"completion_tokens":1,"total_tokens":86,"prompt_tokens_details":{"cached_tokens":0,"audio_tokens":0},"completion_tokens_details":{"reasoning_tokens":0,"audio_tokens":0,"accepted_prediction_tokens":0,"rejected_prediction_tokens":0}},"choices":[]}

          data: [DONE]

synthetic: Recorded from the fake model by scripts/fixtures.ts
