# What the MCP tests are measured against. `integrity` is npm's.
framework:
  package: "@modelcontextprotocol/conformance"
  version: 0.2.0-alpha.12
  integrity: sha512-eXtZFgmtZiU5SsvXty+RGXGnyIqEVm3GLU/HZmg1wMjtKOocPZZgD9HQKd30oJhio5UB0wFJmsc6r8u48Q+EYA==
  node: 24
  # Its own dependencies are the newest that were published by this day.
  dependenciesAsOf: "2026-12-25"

# How many scenarios each revision scores, so that none goes missing unseen.
scored:
  "2026-07-28": { server: 37, client: 32 }
  "2025-11-25": { server: 30, client: 18 }
  "2025-06-18": { server: 27, client: 5 }
  "2025-03-26": { server: 1, client: 2 }

# The reference servers that transcripts are tested on, as in deno.json.
servers:
  - package: "@modelcontextprotocol/server-everything"
    version: 2026.8.31
    integrity: sha512-5U3OZh8Xq0Li4nA26l6uNvV9/1suMDuWSn+NjLZIhzinhMY6N3A4DCrxVecBGPf2PsNFKTEv5krxGPRwzxc7jQ==
  - package: "@modelcontextprotocol/server-filesystem"
    version: 2026.8.31
    integrity: sha512-kKaFkyAh6oipvc9+EAbJ552JafnMnOq5nzmzWkp1jJdBhTAAGpmIpWihUG1+rfNhmEFM98gUZDdCHCDD4v6a7Q==
  - package: "@modelcontextprotocol/server-memory"
    version: 2026.8.31
    integrity: sha512-ljj/3S4aGjxdNSQWw6gucKKGnTLdBPWxzapyY/MT2tOVyZwvxChvevXSLPwx59nKJAlVpUVW+cOlnVRXRwiqMQ==
