version: 1
interactions:
  - request:
      method: POST
      uri: https://bedrock-runtime.example-region.amazonaws.com/model/synthetic/converse
      headers: {}
      body:
        type: json
        content:
          messages:
            - role: user
              content:
                - text: What is the capital of France? Answer with its name alone.
          inferenceConfig:
            maxTokens: 4096
    response:
      status: 429
      headers:
        content-type:
          - application/json
        retry-after:
          - "1"
        retry-after-ms:
          - "1000"
        x-amzn-errortype:
          - ThrottlingException:http://internal.amazon.com/coral/com.amazon.bedrock/
      body:
        type: json
        content:
          message: Too many requests, please wait before trying again.
  - request:
      method: POST
      uri: https://bedrock-runtime.example-region.amazonaws.com/model/synthetic/converse
      headers: {}
      body:
        type: json
        content:
          messages:
            - role: user
              content:
                - text: What is the capital of France? Answer with its name alone.
          inferenceConfig:
            maxTokens: 4096
    response:
      status: 200
      headers:
        content-type:
          - application/json
      body:
        type: json
        content:
          output:
            message:
              role: assistant
              content:
                - text: Paris
          stopReason: end_turn
          metrics:
            latencyMs: 0
          usage:
            inputTokens: 18
            outputTokens: 2
            totalTokens: 20
            serverToolUsage: {}
synthetic: Recorded from the fake model by scripts/fixtures.ts
