#!/usr/bin/env bash
# Vitest needs Node 22, so its consumer is skipped under Node 20.
set -euo pipefail
.ci/with-node 22 npx -y deno@2.9.6 task check consumer:vitest
