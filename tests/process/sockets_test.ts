import assert from "node:assert/strict";
import { fails, node, passes } from "./support.ts";

const SERVER = `cmd=background:api:${
  node(`http.createServer((request, response) => {
    const { url, headers } = request;
    response.writeHead(url === "/missing" ? 404 : 200, { "x-echo": headers["x-in"] ?? "" });
    if (url === "/big") response.write("x".repeat(5000));
    request.pipe(response);
  }).listen(process.argv[1], "127.0.0.1")`)
} $PORT1
var=API=http://127.0.0.1:$PORT1
ready=api:http=$API/health
`;

Deno.test("http checks status, headers and body", () =>
  passes(`${SERVER}http=a:post $API/echo "X-In: a: b" <<EOF
{"ok": true}
EOF
expect=http:a:status=200
expect=http:a:header=X-Echo:equals=a: b
reject=http:a:header=set-cookie:exists
expect=http:a:body:contains="ok"
expect=json:a:equals={"ok":true}
http=b:GET http://localhost:$PORT1/missing
expect=http:b:status=404`));

Deno.test("an HTTP response that is wrong fails the file", async () => {
  await Promise.all([
    [
      "http=a:GET $API/missing\nexpect=http:a:equals=",
      "add expect=http:a:status=404",
    ],
    ["http=a:GET $API/\nexpect=http:a:status=201", "is 200, not 201"],
    ["http=a:GET $API/\nreject=http:a:header=x:equals=y", "does not exist"],
    [
      "option=max-output:1KiB\nhttp=a:GET $API/big\nexpect=http:a:equals=",
      "longer than 1024",
    ],
    [
      'secret=K=hunter2-hunter2\nhttp=a:GET $API/ "x-in: $K"\nexpect=http:a:status=200',
      "header | x-echo: [secret K]",
    ],
  ].map(([lines, said]) => fails(SERVER + lines, said)));
});

const pair = (protocol) =>
  `wire=s:${protocol}:listen=$PORT1\nwire=c:${protocol}:connect=$PORT1\n`;

Deno.test("wire takes bytes off a TCP stream in sequence, both ways", () =>
  passes(`${pair("tcp")}send=c:hex=ff 00:01
send=c:line=hello 42
expect=wire:s:hex<<EOF
FF  # marker
?? 01
EOF
expect=wire:s:text=hel
expect=wire:s:matches=^lo \\d+$
reject=wire:s:hex=00 ?? 02
reject=wire:s:matches=bye
reject=wire:s:closed
send=s:text=é
expect=wire:c:hex=c3a9`));

Deno.test("wire hears a real process's syslog datagram and its hang-up", () =>
  passes(`wire=syslog:udp:listen=$PORT1
wire=tcp:tcp:listen=$PORT2
cmd=start:app:${
    node(`const socket = dgram.createSocket("udp4").bind(0, "127.0.0.1");
      socket.send("<14>1 " + Date.now() + " up", process.argv[1], "127.0.0.1");
      socket.on("message", (got) => net.connect(process.argv[2], "127.0.0.1").end(got))`)
  } $PORT1 $PORT2
expect=wire:syslog:matches=^<14>1 \\d+ up$
send=syslog:hex=0102
expect=wire:tcp:hex=01 02
expect=wire:tcp:closed
wire=again:tcp:connect=$PORT2
send=again:hex=03
expect=wire:tcp:hex=03`));

Deno.test("a foreground client can send, hang up and exit", () =>
  passes(`wire=s:tcp:listen=$PORT1
cmd=foreground:a:${
    node(`net.connect(process.argv[1], "127.0.0.1").end("hi")`)
  } $PORT1
expect=wire:s:text=hi`));

Deno.test("wrong, missing, rejected or leftover bytes fail the file", async () => {
  const SENT = "send=c:hex=01 02\n";
  const SOON = "option=timeout:200ms\n";
  await Promise.all([
    [
      "tcp",
      "expect=wire:s:hex=01 03",
      "offset 1\n    expected: 01 03\n    received: 01 02",
    ],
    ["udp", "expect=wire:s:hex=01", "differs at offset 1"],
    ["udp", "expect=wire:s:hex=01 02 03", "ran out after 2 bytes"],
    ["tcp", "expect=wire:s:hex=01", "bytes that nothing expects: 02"],
    ["tcp", "reject=wire:s:hex=02\nexpect=wire:s:hex=0102", '"s" got 02'],
    [
      "udp",
      "reject=wire:s:matches=\\x02\nexpect=wire:s:hex=0102",
      "that matches",
    ],
    ["udp", "expect=wire:s:matches=x", "does not match /x/"],
    ["tcp", `${SOON}expect=wire:s:matches=x`, "no whole line"],
    ["tcp", `${SOON}expect=wire:s:closed`, "is still open"],
    [
      "tcp",
      "option=max-output:1B\nexpect=wire:s:hex=0102",
      "more than 1 bytes",
    ],
    ["udp", "wire=t:udp:listen=$PORT1\nexpect=wire:t:closed", "EADDRINUSE"],
    ["tcp", "wire=t:tcp:connect=$PORT2\nexpect=wire:t:closed", "ECONNREFUSED"],
  ].map(([protocol, lines, said]) =>
    fails(pair(protocol) + SENT + lines, said)
  ));
  const message = await fails(
    `secret=K=hunter2-hunter2\n${
      pair("udp")
    }send=c:text=$K\nexpect=wire:s:text=$K!`,
    'appears in what the socket "s" got',
  );
  assert.doesNotMatch(message, /hunter|68 75/);
});

Deno.test("a port that is taken is passed over", async () => {
  const message = await fails(
    "cmd=foreground:a:echo $PORT1\nexpect=stdout:a:equals=",
  );
  const port = Number(message.match(/received: "(\d+)"/)[1]) + 1;
  let taken;
  try {
    taken = Deno.listen({ hostname: "127.0.0.1", port });
  } catch { /* Then another has taken it, which does as well. */ }
  await passes(`cmd=foreground:a:echo $PORT1\nreject=stdout:a:equals=${port}`)
    .finally(() => taken?.close());
});
