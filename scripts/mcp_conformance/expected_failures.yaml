# The scenarios that fail, and why. A failure that is not listed fails the run,
# and so does an entry that passes or names no scenario.
- reason: The fake server does not have the tasks extension, which is not scored
  leg: server
  revisions: ["2026-07-28"]
  scenarios:
    - tasks-capability-negotiation
    - tasks-dispatch-and-envelope
    - tasks-lifecycle
    - tasks-mrtr-composition
    - tasks-mrtr-input
    - tasks-request-headers
    - tasks-request-state-removal
    - tasks-required-task-error
    - tasks-wire-fields

- reason: The test client does not do OAuth
  leg: client
  revisions: ["2026-07-28"]
  scenarios:
    - auth/authorization-server-migration
    - auth/iss-normalized
    - auth/iss-not-advertised
    - auth/iss-supported
    - auth/iss-supported-missing
    - auth/iss-unexpected
    - auth/iss-wrong-issuer
    - auth/metadata-issuer-mismatch
    - auth/offline-access-not-supported
    - auth/offline-access-scope
    - auth/resource-mismatch

- reason: The test client does not do OAuth
  leg: client
  revisions: ["2026-07-28", "2025-11-25"]
  scenarios:
    - auth/basic-cimd
    - auth/client-credentials-basic
    - auth/client-credentials-jwt
    - auth/dpop
    - auth/dpop-nonce
    - auth/enterprise-managed-authorization
    - auth/metadata-default
    - auth/metadata-var1
    - auth/metadata-var2
    - auth/metadata-var3
    - auth/pre-registration
    - auth/scope-from-scopes-supported
    - auth/scope-from-www-authenticate
    - auth/scope-omitted-when-undefined
    - auth/scope-retry-limit
    - auth/scope-step-up
    - auth/wif-jwt-bearer

- reason: The test client does not do OAuth
  leg: client
  revisions: ["2026-07-28", "2025-11-25", "2025-06-18"]
  scenarios:
    - auth/token-endpoint-auth-basic
    - auth/token-endpoint-auth-none
    - auth/token-endpoint-auth-post

- reason: The test client does not do OAuth
  leg: client
  revisions: ["2025-03-26"]
  scenarios:
    - auth/2025-03-26-oauth-endpoint-fallback
    - auth/2025-03-26-oauth-metadata-backcompat
