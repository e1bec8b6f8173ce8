version: 1
interactions:
  - request:
      method: GET
      uri: https://weather.example/Madrid
      headers: {}
    response:
      status: 200
      headers: {}
      body:
        type: text
        content: 31 C
origin: synthetic
