// Records or replays one 50 MB response, and prints its size and the peak memory.
import process from "node:process";
import { openCassette } from "@rehearse/kit/cassette";

const [mode, kind, path] = process.argv.slice(2);
const PIECES = {
  sse: [
    "text/event-stream",
    "",
    `data: {"id":"c","choices":[{"index":0,"delta":{"content":"a wörd ✓ "}}]}\n\n`,
    "",
  ],
  json: ["application/json", "[", '{"n":0.123456,"s":"a"},', "0]"],
  string: ["application/json", '{"data":"', "QUJD", '"}'],
  binary: ["application/pdf", "", "\0\xff", ""],
};
const [type, start, piece, end] = PIECES[kind];
const encode = (text) =>
  kind === "binary"
    ? Uint8Array.from(text, (c) => c.charCodeAt(0))
    : new TextEncoder().encode(text);

function* chunks() {
  const chunk = encode(piece.repeat(Math.ceil(65536 / piece.length)));
  yield encode(start);
  for (let size = 0; size < 50e6; size += chunk.length) yield chunk.slice();
  yield encode(end);
}

const tape = await openCassette(path, {
  mode,
  fetch: () =>
    Promise.resolve(
      new Response(ReadableStream.from(chunks()), {
        headers: { "content-type": type },
      }),
    ),
});
const response = await tape.fetch("https://api.example.com/large", {
  headers: { authorization: "Bearer large-secret-1" },
});
let bytes = 0;
for await (const chunk of response.body) bytes += chunk.length;
await tape.close();
console.log(
  JSON.stringify({
    bytes,
    peakMb: Math.round(process.resourceUsage().maxRSS / 1024),
  }),
);
