#!/usr/bin/env bash
# Fails unless the tests reach every published line, without the outside data.
set -euo pipefail
npx -y deno@2.9.6 task coverage
