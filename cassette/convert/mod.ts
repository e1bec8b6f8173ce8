/**
 * Turns other tools' recordings into cassettes, and cassettes into scripts.
 *
 * @module
 */
export {
  cassetteToScript,
  convertCassettes,
  type ConvertedFile,
  type ConvertOptions,
  type ConvertReport,
} from "./convert_cassettes.ts";

export type { FailedFile } from "../find_cassettes.ts";

// What a script is made of.
export type {
  Answer,
  Chunking,
  Delay,
  RawResponse,
  ScriptedToolCall,
} from "../../fakes/script/step.ts";
export type { Fault, FaultPosition } from "../../wire/delivery/fault.ts";
