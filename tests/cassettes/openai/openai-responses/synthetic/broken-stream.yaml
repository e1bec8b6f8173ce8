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
                  text: What is the capital of France? Answer with its name alone.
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
          data: {"type":"response.created","response":{"id":"resp_8e9eeb93c9cc6c5d1f87f2745092d0d2e3de7a0ccecb8b98f9","object":"response","created_at":1767225600,"status":"in_progress","background":false,"completed_at":null,"error":null,"frequency_penalty":0,"incomplete_details":null,"instructions":null,"max_output_tokens":4096,"max_tool_calls":null,"model":"synthetic","moderation":null,"output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"prompt_cache_retention":null,"reasoning":{"effort":null,"summary":null},"safety_identifier":null,"service_tier":"auto","store":false,"temperature":1,"text":{"verbosity":"medium","format":{"type":"text"}},"tool_choice":"auto","tools":[],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null,"user":null,"metadata":{}},"sequence_number":0}

          event: response.in_progress
          data: {"type":"response.in_progress","response":{"id":"resp_8e9eeb93c9cc6c5d1f87f2745092d0d2e3de7a0ccecb8b98f9","object":"response","created_at":1767225600,"status":"in_progress","background":false,"completed_at":null,"error":null,"frequency_penalty":0,"incomplete_details":null,"instructions":null,"max_output_tokens":4096,"max_tool_calls":null,"model":"synthetic","moderation":null,"output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"prompt_cache_retention":null,"reasoning":{"effort":null,"summary":null},"safety_identifier":null,"service_tier":"auto","store":false,"temperature":1,"text":{"verbosity":"medium","format":{"type":"text"}},"tool_choice":"auto","tools":[],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null,"user":null,"metadata":{}},"sequence_number":1}

          event: response.output_item.added
          data: {"type":"response.output_item.added","item":{"id":"msg_8ae1d3f28e06fb32f1b2b8be058905d235ac6c832e9c7702b7","type":"message","status":"in_progress","content":[],"role":"assistant"},"output_index":0,"sequence_number":2}

          event: response.content_part.added
          data: {"type":"response.content_part.added","item_id":"msg_8ae1d3f28e06fb32f1b2b8be058905d235ac6c832e9c7702b7","output_index":0,"content_index":0,"part":{"type":"output_text","annotations":[],"logprobs":[],"text":""},"sequence_number":3}

          event: response.output_text.delta
          data: {"type":"response.output_text.delta","item_id":"msg_8ae1d3f28e06fb32f1b2b8be058905d235ac6c832e9c7702b7","output_index":0,"content_index":0,"logprobs":[],"delta":"The","obfuscation":"","sequence_number":4}

          event: response.output_text.delta
          data: {"type":"response.output_text.delta","item_id":"msg_8ae1d3f28e06fb32f1b2b8be058905d235ac6c832e9c7702b7","output_index":0,"content_index":0,"logprobs":[],"delta":" capital","obfuscation":"","sequence_number":5}

          event: error
          data: {"type":"error","error":{"type":"server_error","code":"server_error","message":"The engine is currently overloaded, please try again later.","param":null},"sequence_number":12}

          event: response.failed
          data: {"type":"response.failed","response":{"id":"resp_8e9eeb93c9cc6c5d1f87f2745092d0d2e3de7a0ccecb8b98f9","object":"response","created_at":1767225600,"status":"failed","background":false,"completed_at":null,"error":{"code":"server_error","message":"The engine is currently overloaded, please try again later."},"frequency_penalty":0,"incomplete_details":null,"instructions":null,"max_output_tokens":4096,"max_tool_calls":null,"model":"synthetic","moderation":null,"output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"prompt_cache_retention":null,"reasoning":{"effort":null,"summary":null},"safety_identifier":null,"service_tier":"auto","store":false,"temperature":1,"text":{"verbosity":"medium","format":{"type":"text"}},"tool_choice":"auto","tools":[],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null,"user":null,"metadata":{}},"sequence_number":13}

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
                  text: What is the capital of France? Answer with its name alone.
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
          data: {"type":"response.created","response":{"id":"resp_9afed8f7aa367b792f1295b62d1061a0549f1713432daaa2f9","object":"response","created_at":1767225600,"status":"in_progress","background":false,"completed_at":null,"error":null,"frequency_penalty":0,"incomplete_details":null,"instructions":null,"max_output_tokens":4096,"max_tool_calls":null,"model":"synthetic","moderation":null,"output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"prompt_cache_retention":null,"reasoning":{"effort":null,"summary":null},"safety_identifier":null,"service_tier":"auto","store":false,"temperature":1,"text":{"verbosity":"medium","format":{"type":"text"}},"tool_choice":"auto","tools":[],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null,"user":null,"metadata":{}},"sequence_number":0}

          event: response.in_progress
          data: {"type":"response.in_progress","response":{"id":"resp_9afed8f7aa367b792f1295b62d1061a0549f1713432daaa2f9","object":"response","created_at":1767225600,"status":"in_progress","background":false,"completed_at":null,"error":null,"frequency_penalty":0,"incomplete_details":null,"instructions":null,"max_output_tokens":4096,"max_tool_calls":null,"model":"synthetic","moderation":null,"output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"prompt_cache_retention":null,"reasoning":{"effort":null,"summary":null},"safety_identifier":null,"service_tier":"auto","store":false,"temperature":1,"text":{"verbosity":"medium","format":{"type":"text"}},"tool_choice":"auto","tools":[],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null,"user":null,"metadata":{}},"sequence_number":1}

          event: response.output_item.added
          data: {"type":"response.output_item.added","item":{"id":"msg_6b96cd15a09a690ce8eceb94206443512f611797c7da282394","type":"message","status":"in_progress","content":[],"role":"assistant"},"output_index":0,"sequence_number":2}

          event: response.content_part.added
          data: {"type":"response.content_part.added","item_id":"msg_6b96cd15a09a690ce8eceb94206443512f611797c7da282394","output_index":0,"content_index":0,"part":{"type":"output_text","annotations":[],"logprobs":[],"text":""},"sequence_number":3}

          event: response.output_text.delta
          data: {"type":"response.output_text.delta","item_id":"msg_6b96cd15a09a690ce8eceb94206443512f611797c7da282394","output_index":0,"content_index":0,"logprobs":[],"delta":"Paris","obfuscation":"","sequence_number":4}

          event: response.output_text.done
          data: {"type":"response.output_text.done","item_id":"msg_6b96cd15a09a690ce8eceb94206443512f611797c7da282394","output_index":0,"content_index":0,"logprobs":[],"text":"Paris","sequence_number":5}

          event: response.content_part.done
          data: {"type":"response.content_part.done","item_id":"msg_6b96cd15a09a690ce8eceb94206443512f611797c7da282394","output_index":0,"content_index":0,"part":{"type":"output_text","annotations":[],"logprobs":[],"text":"Paris"},"sequence_number":6}

          event: response.output_item.done
          data: {"type":"response.output_item.done","item":{"id":"msg_6b96cd15a09a690ce8eceb94206443512f611797c7da282394","type":"message","status":"completed","content":[{"type":"output_text","annotations":[],"logprobs":[],"text":"Paris"}],"role":"assistant"},"output_index":0,"sequence_number":7}

          event: response.completed
          data: {"type":"response.completed","response":{"id":"resp_9afed8f7aa367b792f1295b62d1061a0549f1713432daaa2f9","object":"response","created_at":1767225600,"status":"completed","background":false,"completed_at":1767225600,"error":null,"frequency_penalty":0,"incomplete_details":null,"instructions":null,"max_output_tokens":4096,"max_tool_calls":null,"model":"synthetic","moderation":null,"output":[{"id":"msg_6b96cd15a09a690ce8eceb94206443512f611797c7da282394","type":"message","status":"completed","content":[{"type":"output_text","annotations":[],"logprobs":[],"text":"Paris"}],"role":"assistant"}],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"prompt_cache_retention":null,"reasoning":{"effort":null,"summary":null},"safety_identifier":null,"service_tier":"default","store":false,"temperature":1,"text":{"verbosity":"medium","format":{"type":"text"}},"tool_choice":"auto","tools":[],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":{"input_tokens":18,"input_tokens_details":{"cache_write_tokens":0,"cached_tokens":0},"output_tokens":2,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":20},"user":null,"metadata":{}},"sequence_number":8}

synthetic: Recorded from the fake model by scripts/fixtures.ts
