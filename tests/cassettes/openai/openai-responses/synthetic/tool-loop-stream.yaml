version: 1
interactions:
  - request:
      method: POST
      uri: https://api.openai.com/v1/responses
      headers: {}
      body:
        type: json
        content:
          model: synthetic
          input:
            - role: user
              content:
                - type: input_text
                  text: "Call get_temperature once, for the city \"Madrid\". Then answer with the number alone."
          tools:
            - type: function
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
              strict: false
          max_output_tokens: 4096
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
          event: response.created
          data: {"type":"response.created","response":{"id":"resp_f699131121464367a3eb028bbc1d4dfaa768c5eff177e6c08e","object":"response","created_at":1767225600,"status":"in_progress","background":false,"completed_at":null,"error":null,"frequency_penalty":0,"incomplete_details":null,"instructions":null,"max_output_tokens":4096,"max_tool_calls":null,"model":"synthetic","moderation":null,"output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"prompt_cache_retention":null,"reasoning":{"effort":null,"summary":null},"safety_identifier":null,"service_tier":"auto","store":false,"temperature":1,"text":{"verbosity":"medium","format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Gives the temperature in a city now, in Celsius.","parameters":{"type":"object","properties":{"city":{"type":"string"}},"required":["city"],"additionalProperties":false},"strict":false,"type":"function","name":"get_temperature"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null,"user":null,"metadata":{}},"sequence_number":0}

          event: response.in_progress
          data: {"type":"response.in_progress","response":{"id":"resp_f699131121464367a3eb028bbc1d4dfaa768c5eff177e6c08e","object":"response","created_at":1767225600,"status":"in_progress","background":false,"completed_at":null,"error":null,"frequency_penalty":0,"incomplete_details":null,"instructions":null,"max_output_tokens":4096,"max_tool_calls":null,"model":"synthetic","moderation":null,"output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"prompt_cache_retention":null,"reasoning":{"effort":null,"summary":null},"safety_identifier":null,"service_tier":"auto","store":false,"temperature":1,"text":{"verbosity":"medium","format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Gives the temperature in a city now, in Celsius.","parameters":{"type":"object","properties":{"city":{"type":"string"}},"required":["city"],"additionalProperties":false},"strict":false,"type":"function","name":"get_temperature"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null,"user":null,"metadata":{}},"sequence_number":1}

          event: response.output_item.added
          data: {"type":"response.output_item.added","item":{"id":"fc_38dbbe4e7162ae370705b82093c86f11b57f5eb1de139dd6c4","type":"function_call","status":"in_progress","arguments":"","call_id":"call_3df4cceae01c0daadd0c43ef","name":"get_temperature"},"output_index":0,"sequence_number":2}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_38dbbe4e7162ae370705b82093c86f11b57f5eb1de139dd6c4","output_index":0,"delta":"{","obfuscation":"","sequence_number":3}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_38dbbe4e7162ae370705b82093c86f11b57f5eb1de139dd6c4","output_index":0,"delta":"\"","obfuscation":"","sequence_number":4}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_38dbbe4e7162ae370705b82093c86f11b57f5eb1de139dd6c4","output_index":0,"delta":"city","obfuscation":"","sequence_number":5}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_38dbbe4e7162ae370705b82093c86f11b57f5eb1de139dd6c4","output_index":0,"delta":"\"","obfuscation":"","sequence_number":6}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_38dbbe4e7162ae370705b82093c86f11b57f5eb1de139dd6c4","output_index":0,"delta":":","obfuscation":"","sequence_number":7}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_38dbbe4e7162ae370705b82093c86f11b57f5eb1de139dd6c4","output_index":0,"delta":"\"","obfuscation":"","sequence_number":8}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_38dbbe4e7162ae370705b82093c86f11b57f5eb1de139dd6c4","output_index":0,"delta":"Madrid","obfuscation":"","sequence_number":9}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_38dbbe4e7162ae370705b82093c86f11b57f5eb1de139dd6c4","output_index":0,"delta":"\"","obfuscation":"","sequence_number":10}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_38dbbe4e7162ae370705b82093c86f11b57f5eb1de139dd6c4","output_index":0,"delta":"}","obfuscation":"","sequence_number":11}

          event: response.function_call_arguments.done
          data: {"type":"response.function_call_arguments.done","item_id":"fc_38dbbe4e7162ae370705b82093c86f11b57f5eb1de139dd6c4","output_index":0,"arguments":"{\"city\":\"Madrid\"}","sequence_number":12}

          event: response.output_item.done
          data: {"type":"response.output_item.done","item":{"id":"fc_38dbbe4e7162ae370705b82093c86f11b57f5eb1de139dd6c4","type":"function_call","status":"completed","arguments":"{\"city\":\"Madrid\"}","call_id":"call_3df4cceae01c0daadd0c43ef","name":"get_temperature"},"output_index":0,"sequence_number":13}

          event: response.completed
          data: {"type":"response.completed","response":{"id":"resp_f699131121464367a3eb028bbc1d4dfaa768c5eff177e6c08e","object":"response","created_at":1767225600,"status":"completed","background":false,"completed_at":1767225600,"error":null,"frequency_penalty":0,"incomplete_details":null,"instructions":null,"max_output_tokens":4096,"max_tool_calls":null,"model":"synthetic","moderation":null,"output":[{"id":"fc_38dbbe4e7162ae370705b82093c86f11b57f5eb1de139dd6c4","type":"function_call","status":"completed","arguments":"{\"city\":\"Madrid\"}","call_id":"call_3df4cceae01c0daadd0c43ef","name":"get_temperature"}],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"prompt_cache_retention":null,"reasoning":{"effort":null,"summary":null},"safety_identifier":null,"service_tier":"default","store":false,"temperature":1,"text":{"verbosity":"medium","format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Gives the temperature in a city now, in Celsius.","parameters":{"type":"object","properties":{"city":{"type":"string"}},"required":["city"],"additionalProperties":false},"strict":false,"type":"function","name":"get_temperature"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":{"input_tokens":69,"input_tokens_details":{"cache_write_tokens":0,"cached_tokens":0},"output_tokens":9,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":78},"user":null,"metadata":{}},"sequence_number":14}

  - request:
      method: POST
      uri: https://api.openai.com/v1/responses
      headers: {}
      body:
        type: json
        content:
          model: synthetic
          input:
            - role: user
              content:
                - type: input_text
                  text: "Call get_temperature once, for the city \"Madrid\". Then answer with the number alone."
            - type: function_call
              call_id: call_3df4cceae01c0daadd0c43ef
              name: get_temperature
              arguments: "{\"city\":\"Madrid\"}"
            - type: function_call_output
              call_id: call_3df4cceae01c0daadd0c43ef
              output: "31"
          tools:
            - type: function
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
              strict: false
          max_output_tokens: 4096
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
          event: response.created
          data: {"type":"response.created","response":{"id":"resp_b6d8b30b7b33b0ec83fec246e58544deb2a39934921a8b9fde","object":"response","created_at":1767225600,"status":"in_progress","background":false,"completed_at":null,"error":null,"frequency_penalty":0,"incomplete_details":null,"instructions":null,"max_output_tokens":4096,"max_tool_calls":null,"model":"synthetic","moderation":null,"output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"prompt_cache_retention":null,"reasoning":{"effort":null,"summary":null},"safety_identifier":null,"service_tier":"auto","store":false,"temperature":1,"text":{"verbosity":"medium","format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Gives the temperature in a city now, in Celsius.","parameters":{"type":"object","properties":{"city":{"type":"string"}},"required":["city"],"additionalProperties":false},"strict":false,"type":"function","name":"get_temperature"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null,"user":null,"metadata":{}},"sequence_number":0}

          event: response.in_progress
          data: {"type":"response.in_progress","response":{"id":"resp_b6d8b30b7b33b0ec83fec246e58544deb2a39934921a8b9fde","object":"response","created_at":1767225600,"status":"in_progress","background":false,"completed_at":null,"error":null,"frequency_penalty":0,"incomplete_details":null,"instructions":null,"max_output_tokens":4096,"max_tool_calls":null,"model":"synthetic","moderation":null,"output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"prompt_cache_retention":null,"reasoning":{"effort":null,"summary":null},"safety_identifier":null,"service_tier":"auto","store":false,"temperature":1,"text":{"verbosity":"medium","format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Gives the temperature in a city now, in Celsius.","parameters":{"type":"object","properties":{"city":{"type":"string"}},"required":["city"],"additionalProperties":false},"strict":false,"type":"function","name":"get_temperature"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null,"user":null,"metadata":{}},"sequence_number":1}

          event: response.output_item.added
          data: {"type":"response.output_item.added","item":{"id":"msg_5e4da565459fe852c3d499957d6d69b1289d2e0064e168436f","type":"message","status":"in_progress","content":[],"role":"assistant"},"output_index":0,"sequence_number":2}

          event: response.content_part.added
          data: {"type":"response.content_part.added","item_id":"msg_5e4da565459fe852c3d499957d6d69b1289d2e0064e168436f","output_index":0,"content_index":0,"part":{"type":"output_text","annotations":[],"logprobs":[],"text":""},"sequence_number":3}

          event: response.output_text.delta
          data: {"type":"response.output_text.delta","item_id":"msg_5e4da565459fe852c3d499957d6d69b1289d2e0064e168436f","output_index":0,"content_index":0,"logprobs":[],"delta":"31","obfuscation":"","sequence_number":4}

          event: response.output_text.done
          data: {"type":"response.output_text.done","item_id":"msg_5e4da565459fe852c3d499957d6d69b1289d2e0064e168436f","output_index":0,"content_index":0,"logprobs":[],"text":"31","sequence_number":5}

          event: response.content_part.done
          data: {"type":"response.content_part.done","item_id":"msg_5e4da565459fe852c3d499957d6d69b1289d2e0064e168436f","output_index":0,"content_index":0,"part":{"type":"output_text","annotations":[],"logprobs":[],"text":"31"},"sequence_number":6}

          event: response.output_item.done
          data: {"type":"response.output_item.done","item":{"id":"msg_5e4da565459fe852c3d499957d6d69b1289d2e0064e168436f","type":"message","status":"completed","content":[{"type":"output_text","annotations":[],"logprobs":[],"text":"31"}],"role":"assistant"},"output_index":0,"sequence_number":7}

          event: response.completed
          data: {"type":"response.completed","response":{"id":"resp_b6d8b30b7b33b0ec83fec246e58544deb2a39934921a8b9fde","object":"response","created_at":1767225600,"status":"completed","background":false,"completed_at":1767225600,"error":null,"frequency_penalty":0,"incomplete_details":null,"instructions":null,"max_output_tokens":4096,"max_tool_calls":null,"model":"synthetic","moderation":null,"output":[{"id":"msg_5e4da565459fe852c3d499957d6d69b1289d2e0064e168436f","type":"message","status":"completed","content":[{"type":"output_text","annotations":[],"logprobs":[],"text":"31"}],"role":"assistant"}],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"prompt_cache_retention":null,"reasoning":{"effort":null,"summary":null},"safety_identifier":null,"service_tier":"default","store":false,"temperature":1,"text":{"verbosity":"medium","format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Gives the temperature in a city now, in Celsius.","parameters":{"type":"object","properties":{"city":{"type":"string"}},"required":["city"],"additionalProperties":false},"strict":false,"type":"function","name":"get_temperature"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":{"input_tokens":85,"input_tokens_details":{"cache_write_tokens":0,"cached_tokens":0},"output_tokens":1,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":86},"user":null,"metadata":{}},"sequence_number":8}

synthetic: Recorded from the fake model by scripts/fixtures.ts
