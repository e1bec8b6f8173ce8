version: 1
protocol_version: "2026-07-28"
source:
  server: travel
  revision: synthetic
transport: stdio
interactions:
  - request:
      method: server/discover
      message:
        type: json
        content:
          jsonrpc: "2.0"
          id: 1
          method: server/discover
          params:
            _meta:
              io.modelcontextprotocol/protocolVersion: "2026-07-28"
              io.modelcontextprotocol/clientCapabilities:
                elicitation:
                  form: {}
                  url: {}
              io.modelcontextprotocol/clientInfo:
                name: rehearse
                version: "1"
    events: []
    response:
      type: json
      content:
        jsonrpc: "2.0"
        id: 1
        result:
          resultType: complete
          ttlMs: 0
          cacheScope: private
          supportedVersions:
            - "2026-07-28"
            - "2025-11-25"
            - "2025-06-18"
            - "2025-03-26"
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
          _meta:
            io.modelcontextprotocol/serverInfo:
              name: travel
              version: "1.2.0"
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
            _meta:
              io.modelcontextprotocol/protocolVersion: "2026-07-28"
              io.modelcontextprotocol/clientCapabilities:
                elicitation:
                  form: {}
                  url: {}
              io.modelcontextprotocol/clientInfo:
                name: rehearse
                version: "1"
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
              io.modelcontextprotocol/protocolVersion: "2026-07-28"
              io.modelcontextprotocol/clientCapabilities:
                elicitation:
                  form: {}
                  url: {}
              io.modelcontextprotocol/clientInfo:
                name: rehearse
                version: "1"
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
    response:
      type: json
      content:
        jsonrpc: "2.0"
        id: 3
        result:
          resultType: input_required
          inputRequests:
            user:
              method: elicitation/create
              params:
                message: Who is going to Madrid?
                requestedSchema:
                  type: object
                  properties:
                    name:
                      type: string
          requestState: c3RhdGU6MQ==
          _meta:
            io.modelcontextprotocol/serverInfo:
              name: travel
              version: "1.2.0"
  - request:
      method: tools/call
      message:
        type: json
        content:
          jsonrpc: "2.0"
          id: 4
          method: tools/call
          params:
            name: book
            arguments:
              city: Madrid
            _meta:
              io.modelcontextprotocol/protocolVersion: "2026-07-28"
              io.modelcontextprotocol/clientCapabilities:
                elicitation:
                  form: {}
                  url: {}
              io.modelcontextprotocol/clientInfo:
                name: rehearse
                version: "1"
              progressToken: 4
            inputResponses:
              user:
                action: accept
                content:
                  name: Ada
            requestState: c3RhdGU6MQ==
    events: []
    response:
      type: json
      content:
        jsonrpc: "2.0"
        id: 4
        result:
          resultType: complete
          content:
            - type: text
              text: Booked for Ada
          _meta:
            io.modelcontextprotocol/serverInfo:
              name: travel
              version: "1.2.0"
