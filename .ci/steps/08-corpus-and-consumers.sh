#!/usr/bin/env bash
# What the main check leaves out, bar the slow tests that the coverage step runs.
set -euo pipefail
npx -y deno@2.9.6 task check corpus consumer
