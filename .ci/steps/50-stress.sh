#!/usr/bin/env bash
# The stress tests, on Deno and on the npm package under Node.
set -euo pipefail
npx -y deno@2.9.6 task stress
