#!/usr/bin/env bash
# The official MCP conformance framework. Its client mode needs a network
# namespace, for which the task uses unshare and ip.
set -euo pipefail
if ! command -v ip >/dev/null || ! command -v unshare >/dev/null; then
  apt-get update -qq >&2
  apt-get install -y -qq iproute2 util-linux >&2
fi
npx -y deno@2.9.6 task mcp:conformance
