#!/usr/bin/env bash
# Runs the .ci files on the npm package under Node. Then 200 files run at once,
# each with a server and a daemon: no two may share a port, and none may be left.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [[ -z ${REHEARSE_TARBALL:-} ]]; then
  npm pack --silent --pack-destination "$work" >/dev/null
  REHEARSE_TARBALL=$(echo "$work"/*.tgz)
fi
npm install --loglevel=error --no-audit --no-fund --prefer-offline \
  --prefix "$work" "$REHEARSE_TARBALL"
export REHEARSE_BIN=$work/node_modules/@rehearse/kit/dist/bin.js
node "$REHEARSE_BIN" run tests/ci examples/python_client

mkdir "$work/many" "$work/many/up"
cat >"$work/many/server.cjs" <<'EOF'
const fs = require("node:fs");
const [port, name] = process.argv.slice(2);
const daemon = require("node:child_process")
  .spawn("sleep", ["600"], { detached: true, stdio: "ignore" });
require("node:http").createServer((_, response) => response.end(name))
  .listen(port, "127.0.0.1", () => {
    fs.writeFileSync(`${__dirname}/up/${port}`, `${process.pid} ${daemon.pid} `);
    if (fs.readdirSync(`${__dirname}/up`).length === 200) {
      fs.writeFileSync(`${__dirname}/all`, "");
    }
  });
EOF
for n in $(seq 200); do
  cat >"$work/many/$n.ci" <<EOF
option=timeout:3m
cmd=background:api:node \$DIR/server.cjs \$PORT1 server-$n
ready=api:port=\$PORT1
wait=api:file=\$DIR/all
http=who:GET http://127.0.0.1:\$PORT1/
expect=http:who:equals=server-$n
EOF
done
# Two runners, as ports have to be safe between processes too.
node "$REHEARSE_BIN" run "$work/many" --jobs 100 --shard 1/2 | sed '/^ok /d' &
node "$REHEARSE_BIN" run "$work/many" --jobs 100 --shard 2/2 | sed '/^ok /d'
wait $!

for pid in $(cat "$work"/many/up/*); do
  if grep -qsE '^State:\s+[^Z[:space:]]' "/proc/$pid/status"; then
    echo "Process $pid was left running"
    exit 1
  fi
done
echo "200 files ran at once, on 200 ports, and left no process"
