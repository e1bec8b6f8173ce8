#!/usr/bin/env bash
# Fails unless the tests reach every published line, without the outside data.
# This is also where the slow tests run, and are counted.
set -euo pipefail
npx -y deno@2.9.6 task coverage
