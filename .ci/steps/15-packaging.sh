#!/usr/bin/env bash
# Checks the npm package with tests/packaging/: its manifest, contents, size and
# types, and that it runs on Node 20, 22 and 24 and on Bun. The package is packed
# afresh, unless REHEARSE_TARBALL is a tarball's path.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
CHECKOUT=$(pwd -P) TARBALL=$work/kit.tgz
export CHECKOUT TARBALL NO_COLOR=1

if [[ -n ${REHEARSE_TARBALL:-} ]]; then
  cp "$REHEARSE_TARBALL" "$TARBALL"
else
  npm pack --silent --pack-destination "$work" >/dev/null
  mv "$work"/*.tgz "$TARBALL"
fi

cp -R tests/packaging/. "$work"
mkdir "$work/bare"
echo '{}' >"$work/bare/package.json"
for project in "$work/bare" "$work"; do
  (cd "$project" &&
    npm install --loglevel=error --no-audit --no-fund --prefer-offline "$TARBALL")
done
(cd "$work" && npm test --silent)

# Another step runs this consumer on the Node that it finds.
for major in 22 24; do
  .ci/with-node "$major" \
    npx -y deno@2.9.6 task --quiet check consumer:node --install="$TARBALL" |
    sed "s/^/Node $major: /"
done
