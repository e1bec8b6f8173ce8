version: 1
interactions:
  - request:
      method: POST
      uri: https://api.mistral.ai/v1/conversations
      headers: {}
      body:
        type: json
        content:
          model: synthetic
          inputs:
            - type: message.input
              role: user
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
          completion_args:
            max_tokens: 4096
          store: false
          stream: true
    response:
      status: 200
      headers:
        content-type:
          - text/event-stream; charset=utf-8
      body:
        type: text
        content: |+
          event: conversation.response.started
          data: {"type":"conversation.response.started","created_at":"2026-01-01T00:00:00Z","conversation_id":"conv_afb311ec204b30f21781a4d4003ef499"}

          event: function.call.delta
          data: {"type":"function.call.delta","created_at":"2026-01-01T00:00:00Z","output_index":0,"id":"fc_cd9cfff0fab723dfab4cf368d4b1fc09","model":"synthetic","name":"get_temperature","tool_call_id":"dbce1c80e","arguments":"{"}

          event: function.call.delta
          data: {"type":"function.call.delta","created_at":"2026-01-01T00:00:00Z","output_index":0,"id":"fc_cd9cfff0fab723dfab4cf368d4b1fc09","model":"synthetic","name":"get_temperature","tool_call_id":"dbce1c80e","arguments":"\""}

          event: function.call.delta
          data: {"type":"function.call.delta","created_at":"2026-01-01T00:00:00Z","output_index":0,"id":"fc_cd9cfff0fab723dfab4cf368d4b1fc09","model":"synthetic","name":"get_temperature","tool_call_id":"dbce1c80e","arguments":"city"}

          event: function.call.delta
          data: {"type":"function.call.delta","created_at":"2026-01-01T00:00:00Z","output_index":0,"id":"fc_cd9cfff0fab723dfab4cf368d4b1fc09","model":"synthetic","name":"get_temperature","tool_call_id":"dbce1c80e","arguments":"\""}

          event: function.call.delta
          data: {"type":"function.call.delta","created_at":"2026-01-01T00:00:00Z","output_index":0,"id":"fc_cd9cfff0fab723dfab4cf368d4b1fc09","model":"synthetic","name":"get_temperature","tool_call_id":"dbce1c80e","arguments":":"}

          event: function.call.delta
          data: {"type":"function.call.delta","created_at":"2026-01-01T00:00:00Z","output_index":0,"id":"fc_cd9cfff0fab723dfab4cf368d4b1fc09","model":"synthetic","name":"get_temperature","tool_call_id":"dbce1c80e","arguments":"\""}

          event: function.call.delta
          data: {"type":"function.call.delta","created_at":"2026-01-01T00:00:00Z","output_index":0,"id":"fc_cd9cfff0fab723dfab4cf368d4b1fc09","model":"synthetic","name":"get_temperature","tool_call_id":"dbce1c80e","arguments":"Madrid"}

          event: function.call.delta
          data: {"type":"function.call.delta","created_at":"2026-01-01T00:00:00Z","output_index":0,"id":"fc_cd9cfff0fab723dfab4cf368d4b1fc09","model":"synthetic","name":"get_temperature","tool_call_id":"dbce1c80e","arguments":"\""}

          event: function.call.delta
          data: {"type":"function.call.delta","created_at":"2026-01-01T00:00:00Z","output_index":0,"id":"fc_cd9cfff0fab723dfab4cf368d4b1fc09","model":"synthetic","name":"get_temperature","tool_call_id":"dbce1c80e","arguments":"}"}

          event: conversation.response.done
          data: {"type":"conversation.response.done","created_at":"2026-01-01T00:00:00Z","usage":{"prompt_tokens":69,"completion_tokens":9,"total_tokens":78}}

  - request:
      method: POST
      uri: https://api.mistral.ai/v1/conversations
      headers: {}
      body:
        type: json
        content:
          model: synthetic
          inputs:
            - type: message.input
              role: user
              content: "Call get_temperature once, for the city \"Madrid\". Then answer with the number alone."
            - type: function.call
              tool_call_id: dbce1c80e
              name: get_temperature
              arguments: "{\"city\":\"Madrid\"}"
            - type: function.result
              tool_call_id: dbce1c80e
              result: "31"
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
          completion_args:
            max_tokens: 4096
          store: false
          stream: true
    response:
      status: 200
      headers:
        content-type:
          - text/event-stream; charset=utf-8
      body:
        type: text
        content: |+
          event: conversation.response.started
          data: {"type":"conversation.response.started","created_at":"2026-01-01T00:00:00Z","conversation_id":"conv_cb14fa595df5790d3652edec1b3327be"}

          event: message.output.delta
          data: {"type":"message.output.delta","created_at":"2026-01-01T00:00:00Z","output_index":0,"id":"msg_2fe3ebfc2235f2dbdc70897a016e0dda","model":"synthetic","content_index":0,"role":"assistant","content":"31"}

          event: conversation.response.done
          data: {"type":"conversation.response.done","created_at":"2026-01-01T00:00:00Z","usage":{"prompt_tokens":85,"completion_tokens":1,"total_tokens":86}}

synthetic: Recorded from the fake model by scripts/fixtures.ts
