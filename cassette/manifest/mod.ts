// The manifest's public names. Everything else here loads on first use.
export {
  defineManifest,
  type EntryDefinition,
  type EntryOptions,
  type EntrySettings,
  type ManifestDefinition,
  type ManifestEntry,
  type Matrix,
  type Scenario,
  type ScenarioContext,
} from "./definition.ts";
export {
  expandMatrix,
  loadManifest,
  type Manifest,
  type Readiness,
  type RecordOptions,
  type RecordResult,
} from "./manifest.ts";

export type { ProtocolName } from "../../wire/protocols.ts";
