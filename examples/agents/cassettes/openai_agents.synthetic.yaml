version: 1
interactions:
  - request:
      method: POST
      uri: https://api.openai.com/v1/responses
      headers: {}
      body:
        type: json
        content:
          model: gpt-4o-mini
          instructions: You refund orders when customers ask.
          input:
            - role: user
              content: Please refund order A7-2
          include: []
          tools:
            - type: function
              name: refund
              description: Refunds an order in full
              parameters:
                $schema: http://json-schema.org/draft-07/schema#
                type: object
                properties:
                  order:
                    type: string
                    description: The order's number
                required:
                  - order
                additionalProperties: false
              strict: true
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
          data: {"type":"response.created","response":{"id":"resp_fa7dac18a119a3063194abb43ae8cb3d300a88e6cb43adb192","object":"response","created_at":1767225600,"status":"in_progress","background":false,"completed_at":null,"error":null,"frequency_penalty":0,"incomplete_details":null,"instructions":"You refund orders when customers ask.","max_output_tokens":null,"max_tool_calls":null,"model":"gpt-4o-mini","moderation":null,"output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"prompt_cache_retention":null,"reasoning":{"effort":null,"summary":null},"safety_identifier":null,"service_tier":"auto","store":true,"temperature":1,"text":{"verbosity":"medium","format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Refunds an order in full","parameters":{"$schema":"http://json-schema.org/draft-07/schema#","type":"object","properties":{"order":{"type":"string","description":"The order's number"}},"required":["order"],"additionalProperties":false},"strict":true,"type":"function","name":"refund"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null,"user":null,"metadata":{}},"sequence_number":0}

          event: response.in_progress
          data: {"type":"response.in_progress","response":{"id":"resp_fa7dac18a119a3063194abb43ae8cb3d300a88e6cb43adb192","object":"response","created_at":1767225600,"status":"in_progress","background":false,"completed_at":null,"error":null,"frequency_penalty":0,"incomplete_details":null,"instructions":"You refund orders when customers ask.","max_output_tokens":null,"max_tool_calls":null,"model":"gpt-4o-mini","moderation":null,"output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"prompt_cache_retention":null,"reasoning":{"effort":null,"summary":null},"safety_identifier":null,"service_tier":"auto","store":true,"temperature":1,"text":{"verbosity":"medium","format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Refunds an order in full","parameters":{"$schema":"http://json-schema.org/draft-07/schema#","type":"object","properties":{"order":{"type":"string","description":"The order's number"}},"required":["order"],"additionalProperties":false},"strict":true,"type":"function","name":"refund"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null,"user":null,"metadata":{}},"sequence_number":1}

          event: response.output_item.added
          data: {"type":"response.output_item.added","item":{"id":"fc_3f347643de96be07c4162ff70c2c39b5b87ddd0dfc5250df7e","type":"function_call","status":"in_progress","arguments":"","call_id":"call_cfcb3b5a277233e897415196","name":"refund"},"output_index":0,"sequence_number":2}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_3f347643de96be07c4162ff70c2c39b5b87ddd0dfc5250df7e","output_index":0,"delta":"{","obfuscation":"","sequence_number":3}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_3f347643de96be07c4162ff70c2c39b5b87ddd0dfc5250df7e","output_index":0,"delta":"\"","obfuscation":"","sequence_number":4}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_3f347643de96be07c4162ff70c2c39b5b87ddd0dfc5250df7e","output_index":0,"delta":"order","obfuscation":"","sequence_number":5}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_3f347643de96be07c4162ff70c2c39b5b87ddd0dfc5250df7e","output_index":0,"delta":"\"","obfuscation":"","sequence_number":6}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_3f347643de96be07c4162ff70c2c39b5b87ddd0dfc5250df7e","output_index":0,"delta":":","obfuscation":"","sequence_number":7}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_3f347643de96be07c4162ff70c2c39b5b87ddd0dfc5250df7e","output_index":0,"delta":"\"","obfuscation":"","sequence_number":8}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_3f347643de96be07c4162ff70c2c39b5b87ddd0dfc5250df7e","output_index":0,"delta":"A7","obfuscation":"","sequence_number":9}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_3f347643de96be07c4162ff70c2c39b5b87ddd0dfc5250df7e","output_index":0,"delta":"-","obfuscation":"","sequence_number":10}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_3f347643de96be07c4162ff70c2c39b5b87ddd0dfc5250df7e","output_index":0,"delta":"2","obfuscation":"","sequence_number":11}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_3f347643de96be07c4162ff70c2c39b5b87ddd0dfc5250df7e","output_index":0,"delta":"\"","obfuscation":"","sequence_number":12}

          event: response.function_call_arguments.delta
          data: {"type":"response.function_call_arguments.delta","item_id":"fc_3f347643de96be07c4162ff70c2c39b5b87ddd0dfc5250df7e","output_index":0,"delta":"}","obfuscation":"","sequence_number":13}

          event: response.function_call_arguments.done
          data: {"type":"response.function_call_arguments.done","item_id":"fc_3f347643de96be07c4162ff70c2c39b5b87ddd0dfc5250df7e","output_index":0,"arguments":"{\"order\":\"A7-2\"}","sequence_number":14}

          event: response.output_item.done
          data: {"type":"response.output_item.done","item":{"id":"fc_3f347643de96be07c4162ff70c2c39b5b87ddd0dfc5250df7e","type":"function_call","status":"completed","arguments":"{\"order\":\"A7-2\"}","call_id":"call_cfcb3b5a277233e897415196","name":"refund"},"output_index":0,"sequence_number":15}

          event: response.completed
          data: {"type":"response.completed","response":{"id":"resp_fa7dac18a119a3063194abb43ae8cb3d300a88e6cb43adb192","object":"response","created_at":1767225600,"status":"completed","background":false,"completed_at":1767225600,"error":null,"frequency_penalty":0,"incomplete_details":null,"instructions":"You refund orders when customers ask.","max_output_tokens":null,"max_tool_calls":null,"model":"gpt-4o-mini","moderation":null,"output":[{"id":"fc_3f347643de96be07c4162ff70c2c39b5b87ddd0dfc5250df7e","type":"function_call","status":"completed","arguments":"{\"order\":\"A7-2\"}","call_id":"call_cfcb3b5a277233e897415196","name":"refund"}],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"prompt_cache_retention":null,"reasoning":{"effort":null,"summary":null},"safety_identifier":null,"service_tier":"default","store":true,"temperature":1,"text":{"verbosity":"medium","format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Refunds an order in full","parameters":{"$schema":"http://json-schema.org/draft-07/schema#","type":"object","properties":{"order":{"type":"string","description":"The order's number"}},"required":["order"],"additionalProperties":false},"strict":true,"type":"function","name":"refund"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":{"input_tokens":81,"input_tokens_details":{"cache_write_tokens":0,"cached_tokens":0},"output_tokens":6,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":87},"user":null,"metadata":{}},"sequence_number":16}

  - request:
      method: POST
      uri: https://api.openai.com/v1/responses
      headers: {}
      body:
        type: json
        content:
          model: gpt-4o-mini
          instructions: You refund orders when customers ask.
          input:
            - role: user
              content: Please refund order A7-2
            - id: fc_3f347643de96be07c4162ff70c2c39b5b87ddd0dfc5250df7e
              type: function_call
              name: refund
              call_id: call_cfcb3b5a277233e897415196
              arguments: "{\"order\":\"A7-2\"}"
              status: completed
            - type: function_call_output
              call_id: call_cfcb3b5a277233e897415196
              output: "{\"euros\":12}"
              status: completed
          include: []
          tools:
            - type: function
              name: refund
              description: Refunds an order in full
              parameters:
                $schema: http://json-schema.org/draft-07/schema#
                type: object
                properties:
                  order:
                    type: string
                    description: The order's number
                required:
                  - order
                additionalProperties: false
              strict: true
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
          data: {"type":"response.created","response":{"id":"resp_efc9d50eeae7d7c66792cb65cf23e815927bd2975586c315f0","object":"response","created_at":1767225600,"status":"in_progress","background":false,"completed_at":null,"error":null,"frequency_penalty":0,"incomplete_details":null,"instructions":"You refund orders when customers ask.","max_output_tokens":null,"max_tool_calls":null,"model":"gpt-4o-mini","moderation":null,"output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"prompt_cache_retention":null,"reasoning":{"effort":null,"summary":null},"safety_identifier":null,"service_tier":"auto","store":true,"temperature":1,"text":{"verbosity":"medium","format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Refunds an order in full","parameters":{"$schema":"http://json-schema.org/draft-07/schema#","type":"object","properties":{"order":{"type":"string","description":"The order's number"}},"required":["order"],"additionalProperties":false},"strict":true,"type":"function","name":"refund"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null,"user":null,"metadata":{}},"sequence_number":0}

          event: response.in_progress
          data: {"type":"response.in_progress","response":{"id":"resp_efc9d50eeae7d7c66792cb65cf23e815927bd2975586c315f0","object":"response","created_at":1767225600,"status":"in_progress","background":false,"completed_at":null,"error":null,"frequency_penalty":0,"incomplete_details":null,"instructions":"You refund orders when customers ask.","max_output_tokens":null,"max_tool_calls":null,"model":"gpt-4o-mini","moderation":null,"output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"prompt_cache_retention":null,"reasoning":{"effort":null,"summary":null},"safety_identifier":null,"service_tier":"auto","store":true,"temperature":1,"text":{"verbosity":"medium","format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Refunds an order in full","parameters":{"$schema":"http://json-schema.org/draft-07/schema#","type":"object","properties":{"order":{"type":"string","description":"The order's number"}},"required":["order"],"additionalProperties":false},"strict":true,"type":"function","name":"refund"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null,"user":null,"metadata":{}},"sequence_number":1}

          event: response.output_item.added
          data: {"type":"response.output_item.added","item":{"id":"msg_b86fcc18a8fbe5526d2821fcf2fd99f5d2944f27232904f4c1","type":"message","status":"in_progress","content":[],"role":"assistant"},"output_index":0,"sequence_number":2}

          event: response.content_part.added
          data: {"type":"response.content_part.added","item_id":"msg_b86fcc18a8fbe5526d2821fcf2fd99f5d2944f27232904f4c1","output_index":0,"content_index":0,"part":{"type":"output_text","annotations":[],"logprobs":[],"text":""},"sequence_number":3}

          event: response.output_text.delta
          data: {"type":"response.output_text.delta","item_id":"msg_b86fcc18a8fbe5526d2821fcf2fd99f5d2944f27232904f4c1","output_index":0,"content_index":0,"logprobs":[],"delta":"I","obfuscation":"","sequence_number":4}

          event: response.output_text.delta
          data: {"type":"response.output_text.delta","item_id":"msg_b86fcc18a8fbe5526d2821fcf2fd99f5d2944f27232904f4c1","output_index":0,"content_index":0,"logprobs":[],"delta":" refunded","obfuscation":"","sequence_number":5}

          event: response.output_text.delta
          data: {"type":"response.output_text.delta","item_id":"msg_b86fcc18a8fbe5526d2821fcf2fd99f5d2944f27232904f4c1","output_index":0,"content_index":0,"logprobs":[],"delta":" 12","obfuscation":"","sequence_number":6}

          event: response.output_text.delta
          data: {"type":"response.output_text.delta","item_id":"msg_b86fcc18a8fbe5526d2821fcf2fd99f5d2944f27232904f4c1","output_index":0,"content_index":0,"logprobs":[],"delta":" euros","obfuscation":"","sequence_number":7}

          event: response.output_text.delta
          data: {"type":"response.output_text.delta","item_id":"msg_b86fcc18a8fbe5526d2821fcf2fd99f5d2944f27232904f4c1","output_index":0,"content_index":0,"logprobs":[],"delta":".","obfuscation":"","sequence_number":8}

          event: response.output_text.done
          data: {"type":"response.output_text.done","item_id":"msg_b86fcc18a8fbe5526d2821fcf2fd99f5d2944f27232904f4c1","output_index":0,"content_index":0,"logprobs":[],"text":"I refunded 12 euros.","sequence_number":9}

          event: response.content_part.done
          data: {"type":"response.content_part.done","item_id":"msg_b86fcc18a8fbe5526d2821fcf2fd99f5d2944f27232904f4c1","output_index":0,"content_index":0,"part":{"type":"output_text","annotations":[],"logprobs":[],"text":"I refunded 12 euros."},"sequence_number":10}

          event: response.output_item.done
          data: {"type":"response.output_item.done","item":{"id":"msg_b86fcc18a8fbe5526d2821fcf2fd99f5d2944f27232904f4c1","type":"message","status":"completed","content":[{"type":"output_text","annotations":[],"logprobs":[],"text":"I refunded 12 euros."}],"role":"assistant"},"output_index":0,"sequence_number":11}

          event: response.completed
          data: {"type":"response.completed","response":{"id":"resp_efc9d50eeae7d7c66792cb65cf23e815927bd2975586c315f0","object":"response","created_at":1767225600,"status":"completed","background":false,"completed_at":1767225600,"error":null,"frequency_penalty":0,"incomplete_details":null,"instructions":"You refund orders when customers ask.","max_output_tokens":null,"max_tool_calls":null,"model":"gpt-4o-mini","moderation":null,"output":[{"id":"msg_b86fcc18a8fbe5526d2821fcf2fd99f5d2944f27232904f4c1","type":"message","status":"completed","content":[{"type":"output_text","annotations":[],"logprobs":[],"text":"I refunded 12 euros."}],"role":"assistant"}],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"prompt_cache_retention":null,"reasoning":{"effort":null,"summary":null},"safety_identifier":null,"service_tier":"default","store":true,"temperature":1,"text":{"verbosity":"medium","format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Refunds an order in full","parameters":{"$schema":"http://json-schema.org/draft-07/schema#","type":"object","properties":{"order":{"type":"string","description":"The order's number"}},"required":["order"],"additionalProperties":false},"strict":true,"type":"function","name":"refund"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":{"input_tokens":96,"input_tokens_details":{"cache_write_tokens":0,"cached_tokens":0},"output_tokens":5,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":101},"user":null,"metadata":{}},"sequence_number":12}

origin: synthetic
