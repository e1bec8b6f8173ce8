/**
 * Records real provider traffic once, and replays it offline.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { openCassette } from "@rehearse/kit/cassette";
 *
 * await using tape = await openCassette("examples/cassettes/hello.yaml");
 * const response = await tape.fetch("https://api.openai.com/v1/chat/completions", {
 *   method: "POST",
 *   body: JSON.stringify({
 *     model: "gpt-4o-mini",
 *     messages: [{ role: "user", content: "Say hello" }],
 *   }),
 * });
 *
 * assert.match(await response.text(), /Hello!/);
 * ```
 *
 * @module
 */
export { CassetteError, type CassetteErrorReason } from "./cassette_error.ts";
export { cassettePath } from "./cassette_path.ts";
export { type Cassette, openCassette } from "./open_cassette.ts";
export {
  type CassetteDocument,
  readCassette,
  type RecordedBody,
  type RecordedGrpc,
  type RecordedHttp,
  type RecordedWebSocket,
} from "./read_cassette.ts";
export { withCassette } from "./with_cassette.ts";

export type { Clock } from "../runtime/clock.ts";
export type { ListenAddress, ListenOptions } from "../wire/address.ts";
export type { Fetch } from "../wire/fetch_input.ts";
export type { ComparedRequest, MatchOptions } from "./match/match_options.ts";
export type { CassetteOptions, RecordMode } from "./options.ts";
export type { RedactOptions } from "./redact/redactor.ts";
export type { CassetteListenOptions } from "./serve_tape.ts";

export * from "./audit/mod.ts";
export * from "./convert/mod.ts";
export * from "./manifest/mod.ts";
export * from "./reading/mod.ts";
export { assertSnapshot, type SnapshotOptions } from "./snapshot.ts";
