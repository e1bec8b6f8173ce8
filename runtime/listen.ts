import type { AddressInfo, Socket } from "node:net";
import type { ListenOptions } from "../wire/address.ts";
import {
  answer,
  type Handler,
  type Refusal,
  refusalBody,
  type Site,
} from "./listen_answer.ts";

export type {
  Handler,
  ListenRequest,
  ListenResponse,
  Refusal,
} from "./listen_answer.ts";

/** Where to listen, and whom to tell of what is not taken in. */
export interface ListenerOptions extends ListenOptions {
  /** Told of each malformed or oversize request, which no handler sees. */
  onRefusal?: (refusal: Refusal) => void;
}

/** A running server. */
export interface Listener {
  /** Its origin, such as `http://127.0.0.1:4010`. */
  url: string;
  /** Stops it and drops every connection, idle or not. Safe to call twice. */
  close(): Promise<void>;
}

const HOST = "127.0.0.1";
const MAX_BODY_BYTES = 256 * 1024 * 1024;
const MAX_HEADER_BYTES = 64 * 1024;
/** Past Node's 511, a burst of connections waits for seconds, or times out. */
const BACKLOG = 4096;
/** Enough of HTTP/2's preface to tell it from every HTTP/1.1 method. */
const HTTP2_PREFACE = "PRI ";

/**
 * Serves `handler` on loopback, over HTTP/1.1 and cleartext HTTP/2 at once.
 *
 * A handler that throws resets the connection (in HTTP/2, the stream). A body
 * that throws does so after the client has been sent what it yielded.
 */
export async function listen(
  handler: Handler,
  { port = 0, maxBodyBytes = MAX_BODY_BYTES, onRefusal }: ListenerOptions = {},
): Promise<Listener> {
  if (!Number.isInteger(port) || port < 0 || port > 65535) {
    throw new RangeError(
      `Cannot listen on port ${port}: expected a whole number from 0 to 65535`,
    );
  }
  // Loaded here, so that tests that stay in process do not pay for them.
  const [net, http, http2] = await Promise.all([
    import("node:net"),
    import("node:http"),
    import("node:http2"),
  ]);
  const site: Site = { origin: "", handler, maxBodyBytes, onRefusal };

  const http1Server = http.createServer(
    // An idle timeout would race with a client that reuses the connection.
    { keepAliveTimeout: 0, maxHeaderSize: MAX_HEADER_BYTES },
    (request, response) => answer(site, request, response),
  );
  // Deno drops each connection after one response unless the server listens.
  Object.defineProperty(http1Server, "listening", { value: true });
  http1Server.on("clientError", (error, socket) => {
    refuseMalformed(site, error, socket as Socket);
  });
  const http2Server = http2.createServer(
    { maxSessionMemory: 1024 },
    (request, response) => answer(site, request, response),
  );

  const sockets = new Set<Socket>();
  const front = net.createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket));
    socket.on("error", () => socket.destroy());
    sniff(socket, (isHttp2) => {
      (isHttp2 ? http2Server : http1Server).emit("connection", socket);
      if (!isHttp2) socket.resume();
    });
  });
  await new Promise<void>((resolve, reject) => {
    front.on("error", (cause) => reject(cannotListen(port, cause)));
    front.listen(port, HOST, BACKLOG, resolve);
  });
  site.origin = `http://${HOST}:${(front.address() as AddressInfo).port}`;

  let closed: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    const stopped = new Promise((resolve) => front.close(resolve));
    const dropped = [...sockets].map((socket) =>
      new Promise((resolve) => socket.once("close", resolve).destroy())
    );
    await Promise.all([stopped, ...dropped]);
  };
  return { url: site.origin, close: () => closed ??= close() };
}

/** Reads just enough to tell the protocol, then puts it back. */
function sniff(socket: Socket, decided: (isHttp2: boolean) => void): void {
  let seen = "";
  socket.on("data", function peek(chunk) {
    seen += chunk.toString("latin1");
    if (seen.length < HTTP2_PREFACE.length && HTTP2_PREFACE.startsWith(seen)) {
      return;
    }
    socket.off("data", peek).pause().unshift(seen, "latin1");
    decided(seen.startsWith(HTTP2_PREFACE));
  });
}

function refuseMalformed(
  site: Site,
  { code, message }: NodeJS.ErrnoException,
  socket: Socket,
): void {
  // A client that hangs up, even halfway through a request, sent nothing wrong.
  if (!code?.startsWith("HPE_") || code === "HPE_INVALID_EOF_STATE") {
    socket.destroy();
    return;
  }
  // The parser repeats its error for each further chunk.
  if (socket.writableEnded) return;
  const refusal = code === "HPE_HEADER_OVERFLOW"
    ? {
      status: 431,
      message:
        `Cannot read a request: its headers exceed ${MAX_HEADER_BYTES} bytes`,
    }
    : {
      status: 400,
      message: `Cannot read a request as HTTP without TLS: ${message}`,
    };
  site.onRefusal?.(refusal);
  socket.end(
    `HTTP/1.1 ${refusal.status} Refused\r\nconnection: close\r\n` +
      `content-type: application/json\r\n\r\n${refusalBody(refusal)}`,
  );
}

function cannotListen(port: number, cause: NodeJS.ErrnoException): Error {
  const reason = cause.code === "EADDRINUSE"
    ? "the port is in use\nChoose another port, or none to get a free one"
    : cause.message;
  return new Error(`Cannot listen on ${HOST}:${port}: ${reason}`, { cause });
}
