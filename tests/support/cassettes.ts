import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import http from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openCassette } from "@rehearse/kit/cassette";

export const API = "https://api.example.com/v1/things";
export const SSE = { "content-type": "text/event-stream" };

/** A folder that is removed on disposal, with the path of a cassette in it. */
export function scratch(name = "tape.yaml") {
  const dir = mkdtempSync(join(tmpdir(), "rehearse-"));
  const path = join(dir, name);
  return {
    dir,
    path,
    read: () => readFileSync(path, "utf8"),
    write: (content) => (writeFileSync(path, content), path),
    /** Writes interactions given as `[request, response]`, as JSON is YAML. */
    holding: (...pairs) => {
      const interactions = pairs.map(([request, response]) => ({
        request: { method: "POST", uri: API, ...request },
        response: { status: 200, ...response },
      }));
      writeFileSync(
        path,
        JSON.stringify({ version: 1, interactions }, null, 1),
      );
      return path;
    },
    [Symbol.dispose]: () => rmSync(dir, { recursive: true, force: true }),
  };
}

export const json = (content) => ({ body: { type: "json", content } });
export const text = (content) => ({ body: { type: "text", content } });

export const post = (fetch, body, init = {}, url = API) =>
  fetch(url, {
    method: "POST",
    body: typeof body === "string" ? body : JSON.stringify(body),
    ...init,
    headers: { "content-type": "application/json", ...init.headers },
  });

/** Records `run` against a function from request to response. */
export async function record(path, upstream, run, options = {}) {
  await using tape = await openCassette(path, {
    mode: "all",
    fetch: async (input, init) => await upstream(new Request(input, init)),
    ...options,
  });
  return await run(tape.fetch);
}

export async function replay(path, run, options = {}) {
  await using tape = await openCassette(path, options);
  return await run(tape.fetch);
}

/** The error that closing throws after `run`. */
export async function closeError(path, run, options = {}) {
  const tape = await openCassette(path, options);
  await run(tape.fetch);
  return tape.close().then(() => {
    throw new Error("The cassette closed without an error");
  }, (error) => error);
}

/** A stream of the given chunks, in which an error is thrown in its turn. */
export function streamOf(...chunks) {
  return new ReadableStream({
    async pull(controller) {
      if (chunks.length === 0) return controller.close();
      const chunk = await chunks.shift();
      if (chunk instanceof Error) throw chunk;
      controller.enqueue(
        typeof chunk === "string" ? new TextEncoder().encode(chunk) : chunk,
      );
    },
  }, { highWaterMark: 0 });
}

export const never = () => new Promise(() => {});

export async function chunksOf(response) {
  const chunks = await Array.fromAsync(response.body);
  return chunks.map((chunk) => new TextDecoder().decode(chunk));
}

/** A bare server on loopback. */
export async function serve(handler) {
  const server = http.createServer(handler);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    [Symbol.asyncDispose]: () =>
      new Promise((resolve) => {
        server.close(resolve);
        server.closeAllConnections();
      }),
  };
}
