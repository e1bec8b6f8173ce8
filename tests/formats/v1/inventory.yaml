version: 1
protocol_version: "2025-11-25"
source:
  server: travel
  revision: synthetic
transport: stdio
inventory: true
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
      method: tools/list
      message:
        type: json
        content:
          jsonrpc: "2.0"
          id: 2
          method: tools/list
    events: []
    response:
      type: json
      content:
        jsonrpc: "2.0"
        id: 2
        result:
          tools:
            - name: book
              description: Books a trip
              inputSchema:
                type: object
                required:
                  - city
          nextCursor: dG9vbHM6MQ==
  - request:
      method: tools/list
      message:
        type: json
        content:
          jsonrpc: "2.0"
          id: 3
          method: tools/list
          params:
            cursor: dG9vbHM6MQ==
    events: []
    response:
      type: json
      content:
        jsonrpc: "2.0"
        id: 3
        result:
          tools:
            - name: cancel
              inputSchema:
                type: object
  - request:
      method: resources/list
      message:
        type: json
        content:
          jsonrpc: "2.0"
          id: 4
          method: resources/list
    events: []
    response:
      type: json
      content:
        jsonrpc: "2.0"
        id: 4
        result:
          resources:
            - name: index
              uri: notes://index
              mimeType: text/plain
  - request:
      method: resources/templates/list
      message:
        type: json
        content:
          jsonrpc: "2.0"
          id: 5
          method: resources/templates/list
    events: []
    response:
      type: json
      content:
        jsonrpc: "2.0"
        id: 5
        result:
          resourceTemplates:
            - name: day
              uriTemplate: notes://days/{day}
  - request:
      method: prompts/list
      message:
        type: json
        content:
          jsonrpc: "2.0"
          id: 6
          method: prompts/list
    events: []
    response:
      type: json
      content:
        jsonrpc: "2.0"
        id: 6
        result:
          prompts:
            - name: plan
              arguments:
                - name: city
                  required: true
