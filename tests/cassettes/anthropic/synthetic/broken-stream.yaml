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
                  text: What is the capital of France? Answer with its name alone.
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
          data: {"type":"message_start","message":{"model":"synthetic","id":"msg_33a198b21d251ed9fcf5e0bc","type":"message","role":"assistant","content":[],"stop_reason":null,"stop_sequence":null,"stop_details":null,"usage":{"input_tokens":18,"cache_creation_input_tokens":0,"cache_read_input_tokens":0,"cache_creation":{"ephemeral_5m_input_tokens":0,"ephemeral_1h_input_tokens":0},"output_tokens":1,"service_tier":"standard","inference_geo":"not_available"}}}

          event: content_block_start
          data: {"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}

          event: ping
          data: {"type":"ping"}

          event: content_block_delta
          data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"The"}}

          event: content_block_delta
          data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" capital"}}

          event: error
          data: {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}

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
                  text: What is the capital of France? Answer with its name alone.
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
          data: {"type":"message_start","message":{"model":"synthetic","id":"msg_2be26094b7d3c0c817ee0e68","type":"message","role":"assistant","content":[],"stop_reason":null,"stop_sequence":null,"stop_details":null,"usage":{"input_tokens":18,"cache_creation_input_tokens":0,"cache_read_input_tokens":0,"cache_creation":{"ephemeral_5m_input_tokens":0,"ephemeral_1h_input_tokens":0},"output_tokens":1,"service_tier":"standard","inference_geo":"not_available"}}}

          event: content_block_start
          data: {"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}

          event: ping
          data: {"type":"ping"}

          event: content_block_delta
          data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"Paris"}}

          event: content_block_stop
          data: {"type":"content_block_stop","index":0}

          event: message_delta
          data: {"type":"message_delta","delta":{"stop_reason":"end_turn","stop_sequence":null,"stop_details":null},"usage":{"input_tokens":18,"cache_creation_input_tokens":0,"cache_read_input_tokens":0,"output_tokens":2}}

          event: message_stop
          data: {"type":"message_stop"}

synthetic: Recorded from the fake model by scripts/fixtures.ts
