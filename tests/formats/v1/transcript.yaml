version: 1
protocol_version: "2025-11-25"
source:
  server: travel
  revision: synthetic
transport: stdio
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
            capabilities:
              elicitation:
                form: {}
                url: {}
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
            name: travel
            version: "1.2.0"
          capabilities:
            tools:
              listChanged: true
            resources:
              subscribe: true
              listChanged: true
            prompts:
              listChanged: true
            completions: {}
            logging: {}
          instructions: Book before you go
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
            name: book
            arguments:
              city: Madrid
    events: []
    response:
      type: json
      content:
        jsonrpc: "2.0"
        id: 2
        error:
          code: -32603
          message: Try again
  - request:
      method: tools/call
      message:
        type: json
        content:
          jsonrpc: "2.0"
          id: 3
          method: tools/call
          params:
            name: book
            arguments:
              city: Madrid
            _meta:
              progressToken: 3
    events:
      - type: json
        content:
          jsonrpc: "2.0"
          method: notifications/progress
          params:
            progressToken: 3
            progress: 1
            total: 2
      - type: json
        content:
          jsonrpc: "2.0"
          id: 0
          method: elicitation/create
          params:
            message: Who is going to Madrid?
            requestedSchema:
              type: object
              properties:
                name:
                  type: string
        reply:
          type: json
          content:
            jsonrpc: "2.0"
            id: 0
            result:
              action: accept
              content:
                name: Ada
    response:
      type: json
      content:
        jsonrpc: "2.0"
        id: 3
        result:
          content:
            - type: text
              text: Booked for Ada
