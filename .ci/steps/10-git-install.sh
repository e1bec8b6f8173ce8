#!/usr/bin/env bash
# Installs the last commit by its git URL, which makes npm build the package.
set -euo pipefail
npx -y deno@2.9.6 task check consumer:node --install="git+file://$PWD"
