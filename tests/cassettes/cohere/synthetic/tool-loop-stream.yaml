version: 1
interactions:
  - request:
      method: POST
      uri: https://api.cohere.com/v2/chat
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
          max_tokens: 4096
          stream: true
    response:
      status: 200
      headers:
        content-type:
          - text/event-stream
      body:
        type: text
        content: |+
          event: message-start
          data: {"type":"message-start","id":"07469424-fdc3-37cc-d93b-257ee4d7db2a","delta":{"message":{"role":"assistant","content":[],"tool_plan":"","tool_calls":[],"citations":[]}}}

          event: tool-call-start
          data: {"type":"tool-call-start","index":0,"delta":{"message":{"tool_calls":{"id":"get_e1cf23368b09fc1b2daf51ca","type":"function","function":{"name":"get_temperature","arguments":""}}}}}

          event: tool-call-delta
          data: {"type":"tool-call-delta","index":0,"delta":{"message":{"tool_calls":{"function":{"arguments":"{"}}}}}

          event: tool-call-delta
          data: {"type":"tool-call-delta","index":0,"delta":{"message":{"tool_calls":{"function":{"arguments":"\""}}}}}

          event: tool-call-delta
          data: {"type":"tool-call-delta","index":0,"delta":{"message":{"tool_calls":{"function":{"arguments":"city"}}}}}

          event: tool-call-delta
          data: {"type":"tool-call-delta","index":0,"delta":{"message":{"tool_calls":{"function":{"arguments":"\""}}}}}

          event: tool-call-delta
          data: {"type":"tool-call-delta","index":0,"delta":{"message":{"tool_calls":{"function":{"arguments":":"}}}}}

          event: tool-call-delta
          data: {"type":"tool-call-delta","index":0,"delta":{"message":{"tool_calls":{"function":{"arguments":"\""}}}}}

          event: tool-call-delta
          data: {"type":"tool-call-delta","index":0,"delta":{"message":{"tool_calls":{"function":{"arguments":"Madrid"}}}}}

          event: tool-call-delta
          data: {"type":"tool-call-delta","index":0,"delta":{"message":{"tool_calls":{"function":{"arguments":"\""}}}}}

          event: tool-call-delta
          data: {"type":"tool-call-delta","index":0,"delta":{"message":{"tool_calls":{"function":{"arguments":"}"}}}}}

          event: tool-call-end
          data: {"type":"tool-call-end","index":0}

          event: message-end
          data: {"type":"message-end","delta":{"finish_reason":"TOOL_CALL","usage":{"billed_units":{"input_tokens":69,"output_tokens":9},"tokens":{"input_tokens":69,"output_tokens":9}}}}

          data: [DONE]

  - request:
      method: POST
      uri: https://api.cohere.com/v2/chat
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
                - id: get_e1cf23368b09fc1b2daf51ca
                  type: function
                  function:
                    name: get_temperature
                    arguments: "{\"city\":\"Madrid\"}"
            - role: tool
              tool_call_id: get_e1cf23368b09fc1b2daf51ca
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
          max_tokens: 4096
          stream: true
    response:
      status: 200
      headers:
        content-type:
          - text/event-stream
      body:
        type: text
        content: |+
          event: message-start
          data: {"type":"message-start","id":"61640878-58ae-a26b-08d1-e41e86345f9d","delta":{"message":{"role":"assistant","content":[],"tool_plan":"","tool_calls":[],"citations":[]}}}

          event: content-start
          data: {"type":"content-start","index":0,"delta":{"message":{"content":{"type":"text","text":""}}}}

          event: content-delta
          data: {"type":"content-delta","index":0,"delta":{"message":{"content":{"text":"31"}}}}

          event: content-end
          data: {"type":"content-end","index":0}

          event: message-end
          data: {"type":"message-end","delta":{"finish_reason":"COMPLETE","usage":{"billed_units":{"input_tokens":85,"output_tokens":1},"tokens":{"input_tokens":85,"output_tokens":1}}}}

          data: [DONE]

synthetic: Recorded from the fake model by scripts/fixtures.ts
