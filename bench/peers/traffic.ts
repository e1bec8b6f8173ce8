/** What every contender is asked, and how its answer is checked. */
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** Something that answers requests to `url` until it is closed. */
export interface Endpoint {
  url: string;
  fetch: Fetch;
  close(): unknown;
}

export const PATH = "/v1/chat/completions";
export const JSON_HEADERS = { "content-type": "application/json" };
/** About 900 bytes, in each request and each reply. */
export const PROSE = "the quick brown fox jumps over a lazy dog ".repeat(22);
/** One delta of a stream, which every contender cuts at five characters. */
export const DELTA = " word";

const HEADERS = { ...JSON_HEADERS, authorization: "Bearer unused" };

/** Reads the global at each call, as peers replace it. */
export const globalFetch: Fetch = (url, init) => fetch(url, init);

export function question(seed: number): object {
  const messages = [{ role: "user", content: `${PROSE}${seed}` }];
  return { model: "gpt-4o", messages, seed };
}

export function completion(seed: number): object {
  const message = { role: "assistant", content: PROSE };
  return { id: `chatcmpl-${seed}`, choices: [{ index: 0, message }] };
}

export function send(
  { url, fetch }: Endpoint,
  body: object,
): Promise<Response> {
  const init = { method: "POST", headers: HEADERS, body: JSON.stringify(body) };
  return fetch(url, init);
}

/** Asks one recorded question, and demands the answer to that very one. */
export async function replay(tape: Endpoint, seed: number): Promise<void> {
  const { id } = await (await send(tape, question(seed))).json();
  if (id !== `chatcmpl-${seed}`) throw new Error(`Wrong answer to ${seed}`);
}

/** A `node:http` server on loopback that only parses each request's JSON. */
export async function bareServer(
  answer: (body: { seed: number }, response: ServerResponse) => void,
): Promise<Endpoint> {
  // An idle timeout would race with a client that reuses the connection.
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    const parts: string[] = [];
    request.setEncoding("utf8");
    request.on("data", (part) => parts.push(part));
    request.on("end", () => answer(JSON.parse(parts.join("")), response));
  });
  await new Promise<void>((done) => server.listen(0, "127.0.0.1", done));
  const { port } = server.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${port}${PATH}`,
    fetch: globalFetch,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

export function sendCompletion(
  { seed }: { seed: number },
  response: ServerResponse,
): void {
  response.writeHead(200, JSON_HEADERS).end(JSON.stringify(completion(seed)));
}

/** Imports a package that is installed only where the benchmark runs. */
// deno-lint-ignore no-explicit-any
export async function load(name: string): Promise<any> {
  const module = await import(name);
  return { ...module.default, ...module };
}
