#!/usr/bin/env bash
# Runs the store kits on throwaway PostgreSQL and Redis servers, installing
# Debian's packages first if their programs are missing.
set -euo pipefail

missing=()
command -v initdb >/dev/null || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null ||
  missing+=(postgresql)
command -v redis-server >/dev/null || missing+=(redis-server)

if ((${#missing[@]} > 0)); then
  as_root=()
  ((EUID == 0)) || as_root=(sudo --non-interactive)
  # Debian starts a service on installing it, unless this policy says no. One
  # that is there already is the administrator's, and stays as it is.
  policy=/usr/sbin/policy-rc.d
  (
    if [[ ! -e $policy ]]; then
      trap '"${as_root[@]}" rm -f "$policy"' EXIT
      printf '#!/bin/sh\nexit 101\n' | "${as_root[@]}" tee "$policy" >/dev/null
      "${as_root[@]}" chmod 755 "$policy"
    fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}"
  )
fi

npx -y deno@2.9.6 task test:backends
