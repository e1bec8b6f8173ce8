- when: { system: reviewer }
  steps:
    - { json: { approved: true }, repeat: true }
- error: { status: 429, message: Slow down, retryAfterMs: 1 }
- expect: { lastMessage: Madrid, tools: [weather] }
  reasoning: { text: Look it up, signature: c2lnbmVk }
  toolCalls:
    - { name: weather, input: { city: Madrid }, id: call_1 }
  usage: { inputTokens: 12, outputTokens: 7 }
- text: 31 C and
  finish: length
  id: reply_1
  model: made-up-model
  chunking: { seed: 7 }
  delay: { firstTokenMs: 1, perTokenMs: 0 }
- refusal: I cannot say
- fault: { type: html, status: 502 }
- raw: { status: 418, headers: { x-note: raw }, body: teapot }
- Goodbye
