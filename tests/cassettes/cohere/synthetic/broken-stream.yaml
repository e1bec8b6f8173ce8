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
              content: What is the capital of France? Answer with its name alone.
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
          data: {"type":"message-start","id":"2023e440-bc10-7a2d-f5be-c04c8c8eb874","delta":{"message":{"role":"assistant","content":[],"tool_plan":"","tool_calls":[],"citations":[]}}}

          event: content-start
          data: {"type":"content-start","index":0,"delta":{"message":{"content":{"type":"text","text":""}}}}

          event: content-delta
          data: {"type":"content-delta","index":0,"delta":{"message":{"content":{"text":"The"}}}}

          event: content-delta
          data: {"type":"content-delta","index":0,"delta":{"message":{"content":{"text":" capital"}}}}

          event: message-end
          data: {"type":"message-end","delta":{"error":"service unavailable","finish_reason":"ERROR","usage":{}}}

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
              content: What is the capital of France? Answer with its name alone.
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
          data: {"type":"message-start","id":"ebbafede-9103-9909-8ede-c32e19b38e63","delta":{"message":{"role":"assistant","content":[],"tool_plan":"","tool_calls":[],"citations":[]}}}

          event: content-start
          data: {"type":"content-start","index":0,"delta":{"message":{"content":{"type":"text","text":""}}}}

          event: content-delta
          data: {"type":"content-delta","index":0,"delta":{"message":{"content":{"text":"Paris"}}}}

          event: content-end
          data: {"type":"content-end","index":0}

          event: message-end
          data: {"type":"message-end","delta":{"finish_reason":"COMPLETE","usage":{"billed_units":{"input_tokens":18,"output_tokens":2},"tokens":{"input_tokens":18,"output_tokens":2}}}}

          data: [DONE]

synthetic: Recorded from the fake model by scripts/fixtures.ts
