version: 1
interactions:
  - request:
      method: POST
      uri: https://api.example.com/json
      headers: {}
      body:
        type: json
        content:
          ask: "Málaga"
    response:
      status: 200
      headers:
        content-type:
          - application/json
      body:
        type: json
        content:
          z: 1.0
          id: 12345678901234567890
          city: "Málaga"
      chunks: [52]
      delays_ms: [10, 10]
    recorded_at: "2026-01-01T00:00:00Z"
  - request:
      method: GET
      uri: https://api.example.com/binary
      headers: {}
      body:
        type: none
    response:
      status: 201
      headers:
        content-type:
          - application/octet-stream
      body:
        type: binary
        content: "00ff10"
      chunks: [3]
      delays_ms: [10, 10]
    recorded_at: "2026-01-01T00:00:00Z"
  - request:
      method: GET
      uri: https://api.example.com/none
      headers: {}
      body:
        type: none
    response:
      status: 204
      headers: {}
      body:
        type: none
      delays_ms: [10]
    recorded_at: "2026-01-01T00:00:00Z"
  - request:
      method: GET
      uri: https://api.example.com/crlf
      headers: {}
      body:
        type: none
    response:
      status: 200
      headers:
        content-type:
          - text/event-stream
      body:
        type: text
        content: |+
          data: one

          data: two

      line_ends: crlf
      chunks: [7, 19]
      delays_ms: [10, 10, 10]
    recorded_at: "2026-01-01T00:00:00Z"
  - request:
      method: GET
      uri: https://api.example.com/cut
      headers: {}
      body:
        type: none
    response:
      status: 200
      headers:
        content-type:
          - text/event-stream
      body:
        type: text
        content: |-
          data: one

          data: tw
      cut: true
      chunks: [11, 8]
      delays_ms: [10, 10, 10]
    recorded_at: "2026-01-01T00:00:00Z"
  - request:
      method: GET
      uri: https://api.example.com/reset
      headers: {}
      body:
        type: none
    response:
      status: 200
      headers:
        content-type:
          - text/event-stream
      body:
        type: text
        content: |+
          data: one

      failure:
        during: body
        name: TypeError
        code: ECONNRESET
      chunks: [11]
      delays_ms: [10, 10, 10]
    recorded_at: "2026-01-01T00:00:00Z"
  - request:
      method: GET
      uri: https://api.example.com/refused
      headers: {}
      body:
        type: none
    response:
      status: 599
      headers: {}
      body:
        type: none
      failure:
        during: request
        name: TypeError
        code: ECONNREFUSED
      delays_ms: [10]
    recorded_at: "2026-01-01T00:00:00Z"
ws_interactions:
  - uri: wss://api.example.com/realtime
    headers: {}
    frames:
      - direction: recv
        frame_type: text
        body:
          type: json
          content:
            type: ready
        offset_ms: 10
      - direction: send
        frame_type: binary
        body:
          type: binary
          content: "00ff"
        offset_ms: 20
      - direction: recv
        frame_type: binary
        body:
          type: binary
          content: "00ff"
        offset_ms: 30
      - direction: send
        frame_type: text
        body:
          type: text
          content: bye
        offset_ms: 40
    protocol: realtime
    close:
      code: 4001
      reason: done
    recorded_at: "2026-01-01T00:00:00Z"
  - uri: wss://api.example.com/denied
    headers: {}
    frames: []
    opened: false
    close:
      code: 1006
      reason: ""
    recorded_at: "2026-01-01T00:00:00Z"
