#!/usr/bin/env bash
# Holds the workloads against the baseline, which is of Linux on x64. There, a
# baseline that is missing, or of another Deno, fails the step.
set -euo pipefail
target=$(node -p '`${process.platform}-${process.arch}`')
if [[ $target != linux-x64 && ! -f bench/baselines/deno-$target.json ]]; then
  echo "There is no baseline for $target"
  echo "0 passed, 0 failed, 1 skipped"
  exit
fi
npx -y deno@2.9.6 task bench:check
