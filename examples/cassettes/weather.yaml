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
              content: How warm is Madrid?
          tools:
            - type: function
              function:
                name: weather
                description: Gives a city's temperature
                parameters:
                  type: object
                  properties:
                    city:
                      type: string
                  required:
                    - city
          stream: true
    response:
      status: 200
      headers:
        content-type:
          - text/event-stream; charset=utf-8
      body:
        type: text
        content: |+
          data: {"id":"chatcmpl-e4b5b2188ea401029aad1c4e13316","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"role":"assistant","content":null,"refusal":null}}]}

          data: {"id":"chatcmpl-e4b5b2188ea401029aad1c4e13316","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"id":"call_c5566c733e1f4489d24ecd23","type":"function","function":{"name":"weather","arguments":""}}]}}]}

          data: {"id":"chatcmpl-e4b5b2188ea401029aad1c4e13316","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"{"}}]}}]}

          data: {"id":"chatcmpl-e4b5b2188ea401029aad1c4e13316","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\""}}]}}]}

          data: {"id":"chatcmpl-e4b5b2188ea401029aad1c4e13316","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"city"}}]}}]}

          data: {"id":"chatcmpl-e4b5b2188ea401029aad1c4e13316","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\""}}]}}]}

          data: {"id":"chatcmpl-e4b5b2188ea401029aad1c4e13316","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":":"}}]}}]}

          data: {"id":"chatcmpl-e4b5b2188ea401029aad1c4e13316","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\""}}]}}]}

          data: {"id":"chatcmpl-e4b5b2188ea401029aad1c4e13316","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"Madrid"}}]}}]}

          data: {"id":"chatcmpl-e4b5b2188ea401029aad1c4e13316","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\""}}]}}]}

          data: {"id":"chatcmpl-e4b5b2188ea401029aad1c4e13316","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"}"}}]}}]}

          data: {"id":"chatcmpl-e4b5b2188ea401029aad1c4e13316","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":"tool_calls","delta":{}}]}

          data: [DONE]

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
              content: How warm is Madrid?
            - role: assistant
              tool_calls:
                - id: call_c5566c733e1f4489d24ecd23
                  type: function
                  function:
                    name: weather
                    arguments: "{\"city\":\"Madrid\"}"
            - role: tool
              tool_call_id: call_c5566c733e1f4489d24ecd23
              content: "{\"celsius\":31}"
          tools:
            - type: function
              function:
                name: weather
                description: Gives a city's temperature
                parameters:
                  type: object
                  properties:
                    city:
                      type: string
                  required:
                    - city
          stream: true
    response:
      status: 200
      headers:
        content-type:
          - text/event-stream; charset=utf-8
      body:
        type: text
        content: |+
          data: {"id":"chatcmpl-802afd792340c6098135011e366c7","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"role":"assistant","content":"","refusal":null}}]}

          data: {"id":"chatcmpl-802afd792340c6098135011e366c7","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"content":"It"}}]}

          data: {"id":"chatcmpl-802afd792340c6098135011e366c7","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"content":" is"}}]}

          data: {"id":"chatcmpl-802afd792340c6098135011e366c7","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"content":" 31"}}]}

          data: {"id":"chatcmpl-802afd792340c6098135011e366c7","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"content":" C"}}]}

          data: {"id":"chatcmpl-802afd792340c6098135011e366c7","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"content":" in"}}]}

          data: {"id":"chatcmpl-802afd792340c6098135011e366c7","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"content":" Madrid"}}]}

          data: {"id":"chatcmpl-802afd792340c6098135011e366c7","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":null,"delta":{"content":"."}}]}

          data: {"id":"chatcmpl-802afd792340c6098135011e366c7","object":"chat.completion.chunk","created":1767225600,"model":"gpt-4o-mini","service_tier":"default","system_fingerprint":"fp_1aa6dda220","obfuscation":"","choices":[{"index":0,"logprobs":null,"finish_reason":"stop","delta":{}}]}

          data: [DONE]

origin: synthetic
