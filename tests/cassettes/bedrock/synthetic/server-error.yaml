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
      status: 500
      headers:
        content-type:
          - application/json
        retry-after:
          - "0"
        retry-after-ms:
          - "1"
        x-amzn-errortype:
          - InternalServerException:http://internal.amazon.com/coral/com.amazon.bedrock/
      body:
        type: json
        content:
          message: The system encountered an unexpected error during processing. Try your request again.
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
      status: 503
      headers:
        content-type:
          - application/json
        retry-after:
          - "0"
        retry-after-ms:
          - "1"
        x-amzn-errortype:
          - ServiceUnavailableException:http://internal.amazon.com/coral/com.amazon.bedrock/
      body:
        type: json
        content:
          message: Bedrock is unable to process your request.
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
