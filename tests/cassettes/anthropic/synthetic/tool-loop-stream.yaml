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
                  text: "Call get_temperature once, for the city \"Madrid\". Then answer with the number alone."
          tools:
            - name: get_temperature
              description: Gives the temperature in a city now, in Celsius.
              input_schema:
                type: object
                properties:
                  city:
                    type: string
                required:
                  - city
                additionalProperties: false
          stream: true
    response:
      status: 200
      headers:
        content-type:
          - text/event-stream; charset=utf-8
      body:
        type: text
        content: |+
          event: message_start
          data: {"type":"message_start","message":{"model":"synthetic","id":"msg_bfba54760adb8a944780f5f8","type":"message","role":"assistant","content":[],"stop_reason":null,"stop_sequence":null,"stop_details":null,"usage":{"input_tokens":69,"cache_creation_input_tokens":0,"cache_read_input_tokens":0,"cache_creation":{"ephemeral_5m_input_tokens":0,"ephemeral_1h_input_tokens":0},"output_tokens":1,"service_tier":"standard","inference_geo":"not_available"}}}

          event: content_block_start
          data: {"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"toolu_7c93ddf0ea3df174b42dd335","name":"get_temperature","input":{},"caller":{"type":"direct"}}}

          event: ping
          data: {"type":"ping"}

          event: content_block_delta
          data: {"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":""}}

          event: content_block_delta
          data: {"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"{"}}

          event: content_block_delta
          data: {"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"\""}}

          event: content_block_delta
          data: {"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"city"}}

          event: content_block_delta
          data: {"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"\""}}

          event: content_block_delta
          data: {"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":":"}}

          event: content_block_delta
          data: {"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"\""}}

          event: content_block_delta
          data: {"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"Madrid"}}

          event: content_block_delta
          data: {"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"\""}}

          event: content_block_delta
          data: {"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"}"}}

          event: content_block_stop
          data: {"type":"content_block_stop","index":0}

          event: message_delta
          data: {"type":"message_delta","delta":{"stop_reason":"tool_use","stop_sequence":null,"stop_details":null},"usage":{"input_tokens":69,"cache_creation_input_tokens":0,"cache_read_input_tokens":0,"output_tokens":9}}

          event: message_stop
          data: {"type":"message_stop"}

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
                  text: "Call get_temperature once, for the city \"Madrid\". Then answer with the number alone."
            - role: assistant
              content:
                - type: tool_use
                  id: toolu_7c93ddf0ea3df174b42dd335
                  name: get_temperature
                  input:
                    city: Madrid
            - role: user
              content:
                - type: tool_result
                  tool_use_id: toolu_7c93ddf0ea3df174b42dd335
                  content: "31"
          tools:
            - name: get_temperature
              description: Gives the temperature in a city now, in Celsius.
              input_schema:
                type: object
                properties:
                  city:
                    type: string
                required:
                  - city
                additionalProperties: false
          stream: true
    response:
      status: 200
      headers:
        content-type:
          - text/event-stream; charset=utf-8
      body:
        type: text
        content: |+
          event: message_start
          data: {"type":"message_start","message":{"model":"synthetic","id":"msg_2d74c3b2dbe341ccb1fa9db6","type":"message","role":"assistant","content":[],"stop_reason":null,"stop_sequence":null,"stop_details":null,"usage":{"input_tokens":85,"cache_creation_input_tokens":0,"cache_read_input_tokens":0,"cache_creation":{"ephemeral_5m_input_tokens":0,"ephemeral_1h_input_tokens":0},"output_tokens":1,"service_tier":"standard","inference_geo":"not_available"}}}

          event: content_block_start
          data: {"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}

          event: ping
          data: {"type":"ping"}

          event: content_block_delta
          data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"31"}}

          event: content_block_stop
          data: {"type":"content_block_stop","index":0}

          event: message_delta
          data: {"type":"message_delta","delta":{"stop_reason":"end_turn","stop_sequence":null,"stop_details":null},"usage":{"input_tokens":85,"cache_creation_input_tokens":0,"cache_read_input_tokens":0,"output_tokens":1}}

          event: message_stop
          data: {"type":"message_stop"}

synthetic: Recorded from the fake model by scripts/fixtures.ts
