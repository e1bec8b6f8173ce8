/**
 * Generators for property tests of your own clients and adapters. Each takes
 * your copy of fast-check, so importing them never loads it.
 *
 * @module
 */
export { arbitraryChunking } from "./chunking.ts";
export { arbitraryConversation } from "./conversation.ts";
export { arbitraryStream } from "./stream.ts";

export type { Bytes } from "../../wire/bytes.ts";
export type { Turn } from "../../wire/conversation.ts";
export type { ProtocolName } from "../../wire/protocols.ts";
export type { FastCheck, GeneratedCall } from "./content.ts";
export type { GeneratedStream } from "./stream.ts";
