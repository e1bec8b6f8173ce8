/**
 * JSON-RPC frames and the transports that carry them. Internal.
 *
 * Everything meets at {@linkcode Server}, a function that opens a connection.
 *
 * | To reach        | Use                      | To offer one on | Use            |
 * | --------------- | ------------------------ | --------------- | -------------- |
 * | a program       | `stdioServer(command)`   | own stdio       | `serveStdio`   |
 * | a URL           | `httpServer(url)`        | `fetch`, a port | `serveHttp`    |
 * | an SDK's server | `attachedServer(attach)` | an SDK's client | `sdkTransport` |
 *
 * In process, call it: `server(client, "memory")`. A proxy is a function from
 * one server to another.
 *
 * @module
 */
export * from "./headers.ts";
export * from "./http_server.ts";
export * from "./message.ts";
export * from "./peer.ts";
export * from "./revisions.ts";
export * from "./sdk_transport.ts";
export * from "./serve_http.ts";
export * from "./stdio.ts";
