// The manifest's public names. Everything else here loads on first use.
export {
  defineManifest,
  type EntryDefinition,
  type EntryOptions,
  type EntrySettings,
  type ManifestDefinition,
  type ManifestEntry,
  type ManifestMatrix,
  type Scenario,
  type ScenarioContext,
} from "./definition.ts";
export {
  type EntryReadiness,
  expandMatrix,
  loadManifest,
  type Manifest,
  type RecordOptions,
  type RecordResult,
} from "./manifest.ts";

export type { ProtocolName } from "../../wire/protocols.ts";
