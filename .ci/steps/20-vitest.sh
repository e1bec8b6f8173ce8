#!/usr/bin/env bash
# Vitest needs Node 22, so under Node 20 the main check skips its consumer.
set -euo pipefail
.ci/with-node 22 npx -y deno@2.9.6 task check consumer:vitest
