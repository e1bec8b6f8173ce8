import type { Bytes } from "../base/bytes.ts";

/** The web's `fetch`, without any runtime's additions. */
export type Fetch = (
  input: string | URL | Request,
  init?: RequestInit,
) => Promise<Response>;

/** A request whose body has arrived whole, by whichever way it came. */
export interface HttpRequest {
  /** In upper case. */
  method: string;
  /** Without a fragment. */
  url: URL;
  headers: Headers;
  /** Empty if there is none. */
  body: string | Bytes;
  /** Aborts if the client goes before it has the whole response. */
  readonly signal?: AbortSignal;
  /**
   * How it came: through `fetch`, through a client's socket that was diverted,
   * or to a listener of ours, whose host names no provider.
   */
  via: "fetch" | "socket" | "listener";
  /** What `fetch` is to do with a redirect. A socket's client sees to its own. */
  redirect: "follow" | "manual" | "error";
  /** The first argument of `fetch`, while it still describes this request. */
  resource?: string | URL | Request;
  /** The second, which may hold an agent or proxy of the client's. */
  init?: RequestInit;
}

/** What to send back. A `Response` is one. */
export interface HttpResponse {
  status: number;
  statusText?: string;
  /** Those that frame the body are set by whatever carries it. */
  headers: Headers | [string, string][] | Record<string, string>;
  /** A stream that fails breaks the connection, after what it has given. */
  body: string | Bytes | ReadableStream<Uint8Array> | null;
  /** Where it came from, if redirects led there. */
  url?: string;
  redirected?: boolean;
}

/**
 * Answers one request. Cassettes, fakes, MCP, the kits and the sweep are all
 * this, and reach their clients through `toFetch`, `listen` or the seal.
 *
 * It heeds the request's signal while it waits. A rejection is a connection
 * that broke before the headers.
 */
export type Handler = (request: HttpRequest) => Promise<HttpResponse>;

/** A message's headers as pairs, in which a name may repeat. */
export function headerPairs(
  { headers }: Pick<HttpResponse, "headers">,
): [string, string][] {
  if (Array.isArray(headers)) return [...headers];
  if (!(Symbol.iterator in headers)) return Object.entries(headers);
  const pairs: [string, string][] = [];
  // On Deno 2.9, the iterator takes ten times as long.
  headers.forEach((value, name) => pairs.push([name, value]));
  return pairs;
}

/** One header of a response. `name` is in lower case. */
export function findHeader(
  response: HttpResponse,
  name: string,
): string | undefined {
  return headerPairs(response).find(([key]) => key.toLowerCase() === name)?.[1];
}

/** An error with its message in each place where the common clients look. */
export function errorResponse(
  status: number,
  message: string,
): HttpResponse & { body: string } {
  const error = {
    message,
    type: "invalid_request_error",
    code: null,
    param: null,
  };
  return {
    status,
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ type: "error", error, message }),
  };
}

/** Lets go of a response that nobody will read. */
export async function cancelBody({ body }: HttpResponse): Promise<void> {
  if (isStream(body)) await body.cancel();
}

/** Whether a body is a stream, of this realm or of a test runner's. */
export function isStream(
  body: HttpResponse["body"],
): body is ReadableStream<Uint8Array> {
  return typeof body === "object" && body !== null && "getReader" in body;
}
