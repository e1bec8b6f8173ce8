#!/usr/bin/env bash
# Holds the workloads against this platform's baseline, if one is committed.
set -euo pipefail
target=$(node -p '`${process.platform}-${process.arch}`')
if [[ ! -f bench/baselines/deno-$target.json ]]; then
  echo "There is no baseline for $target"
  echo "0 passed, 0 failed, 1 skipped"
  exit
fi
npx -y deno@2.9.6 task bench:check
