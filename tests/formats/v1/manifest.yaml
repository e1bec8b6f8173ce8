version: 1
directory: tapes
command: npm run record --
options: { maxAge: 90d }
matrix:
  - providers:
      openai: [gpt-5-mini]
      google: [gemini-2.5-flash]
    scenarios: [text-stream]
    groups: [smoke]
entries:
  - id: local
    provider: ollama
    model: llama3
    scenario: tool-loop
    path: local.yaml
    route: openai-chat
    baseUrl: http://127.0.0.1:11434/v1
    credentials: [[LOCAL_KEY, OTHER_KEY]]
    source: fixture
    pending: true
    options: { match: { ignorePaths: [seed] } }
