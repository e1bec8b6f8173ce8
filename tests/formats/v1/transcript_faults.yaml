version: 1
protocol_version: "2025-11-25"
source:
  server: fake
  revision: synthetic
transport: http
interactions:
  - request:
      method: initialize
      message:
        type: json
        content:
          jsonrpc: "2.0"
          id: 1
          method: initialize
          params:
            protocolVersion: "2025-11-25"
            capabilities: {}
            clientInfo:
              name: rehearse
              version: "1"
    events: []
    response:
      type: json
      content:
        jsonrpc: "2.0"
        id: 1
        result:
          protocolVersion: "2025-11-25"
          serverInfo:
            name: fake
            version: "1.0.0"
          capabilities:
            tools:
              listChanged: true
            logging: {}
  - request:
      method: notifications/initialized
      message:
        type: json
        content:
          jsonrpc: "2.0"
          method: notifications/initialized
    events: []
    response:
      type: none
  - request:
      method: tools/call
      message:
        type: json
        content:
          jsonrpc: "2.0"
          id: 2
          method: tools/call
          params:
            name: busy
            arguments: {}
    events: []
    response:
      type: json
      content:
        jsonrpc: "2.0"
        id: 2
        error:
          code: -32603
          message: Busy
    status: 503
    later:
      - type: json
        content:
          jsonrpc: "2.0"
          method: notifications/tools/list_changed
  - request:
      method: tools/call
      message:
        type: json
        content:
          jsonrpc: "2.0"
          id: 3
          method: tools/call
          params:
            name: dies
            arguments: {}
    events: []
    response:
      type: none
    failure: request
