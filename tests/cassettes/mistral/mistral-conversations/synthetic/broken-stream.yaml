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
              content: What is the capital of France? Answer with its name alone.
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
          data: {"type":"conversation.response.started","created_at":"2026-01-01T00:00:00Z","conversation_id":"conv_df452eb5492b7db895a60b74dba3ccc7"}

          event: message.output.delta
          data: {"type":"message.output.delta","created_at":"2026-01-01T00:00:00Z","output_index":0,"id":"msg_02b6ce717ed18992aa566ff376c9b99b","model":"synthetic","content_index":0,"role":"assistant","content":"The"}

          event: message.output.delta
          data: {"type":"message.output.delta","created_at":"2026-01-01T00:00:00Z","output_index":0,"id":"msg_02b6ce717ed18992aa566ff376c9b99b","model":"synthetic","content_index":0,"role":"assistant","content":" capital"}

          event: conversation.response.error
          data: {"type":"conversation.response.error","created_at":"2026-01-01T00:00:00Z","message":"Service unavailable.","code":3800}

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
              content: What is the capital of France? Answer with its name alone.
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
          data: {"type":"conversation.response.started","created_at":"2026-01-01T00:00:00Z","conversation_id":"conv_dc96b2b33d19f9decaf5b11ef1234a14"}

          event: message.output.delta
          data: {"type":"message.output.delta","created_at":"2026-01-01T00:00:00Z","output_index":0,"id":"msg_7ba5ba7370fa3585b838a5bfcf0ccf2b","model":"synthetic","content_index":0,"role":"assistant","content":"Paris"}

          event: conversation.response.done
          data: {"type":"conversation.response.done","created_at":"2026-01-01T00:00:00Z","usage":{"prompt_tokens":18,"completion_tokens":2,"total_tokens":20}}

synthetic: Recorded from the fake model by scripts/fixtures.ts
