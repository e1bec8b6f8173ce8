#!/usr/bin/env bash
# Checks the workflows with actionlint, which runs shellcheck on their scripts,
# and that every task and script that they name exists. Both tools come from
# conda-forge, once.
set -euo pipefail
tools=(actionlint=1.7.12 shellcheck=0.11.0)
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/rehearse/$(IFS=-; echo "${tools[*]//=/-}")
if [[ ! -x $prefix/bin/actionlint || ! -x $prefix/bin/shellcheck ]]; then
  rm -rf "$prefix"
  micromamba create -q -y -p "$prefix" --override-channels -c conda-forge \
    "${tools[@]}" >&2
fi
export PATH=$prefix/bin:$PATH

actionlint
shellcheck .ci/maintain

named() { grep -rhoE "$1" .github .ci/maintain | sed 's/.* //' | sort -u; }
tasks=$(node -p 'Object.keys(require("./deno.json").tasks).join("\n")')
missing=$(
  named 'deno task (--quiet )?[a-z][a-z:]*' | grep -vxF "$tasks" || true
  for path in $(named ' (\.ci|cli|scripts|tests)/[[:alnum:]_./-]+'); do
    [[ -e $path && ($path != .ci/* || -x $path) ]] || echo "$path"
  done
)
if [[ -n $missing ]]; then
  echo "The workflows name what is not there, or cannot be run: $missing"
  exit 1
fi
echo "The workflows pass actionlint"
