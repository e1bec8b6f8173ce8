version: 1
interactions:
  - request:
      method: POST
      uri: https://api.openai.com/v1/chat/completions
      headers: {}
      body:
        type: json
        content:
          model: gpt-4o-mini
          messages:
            - role: user
              content: Say hello
    response:
      status: 200
      headers:
        content-type:
          - application/json
      body:
        type: json
        content:
          choices:
            - message:
                role: assistant
                content: Hello!
origin: synthetic
