/**
 * Reads what was recorded. Each function loads its own code when first called.
 *
 * @module
 */
export { countCost } from "./count_cost.ts";
export { diffCassettes } from "./diff_cassettes.ts";
export { findDrift } from "./find_drift.ts";
export {
  readConversation,
  showCassette,
  type ShowOptions,
} from "./show_cassette.ts";

export type {
  CassetteCost,
  Cost,
  CostReport,
  ModelCost,
} from "./cost/add_costs.ts";
export type { CassetteDiff } from "./diff/compare_cassettes.ts";
export type { ConversationChange } from "./diff/diff_texts.ts";
export type { DriftFinding, DriftReport } from "./drift/measure_drift.ts";
export type {
  RepeatedTurns,
  ShownBase,
  ShownCassette,
  ShownMessage,
  ShownModelCall,
  ShownTraffic,
} from "./show/shown.ts";

export type {
  Citation,
  FinishReason,
  Located,
  MediaPart,
  NativeToolPart,
  OfferedTool,
  OpaquePart,
  Part,
  ReasoningPart,
  Reply,
  Settings,
  TextPart,
  ToolCallPart,
  ToolResultPart,
  Turn,
  Usage,
} from "../../wire/conversation.ts";
export type { Json, JsonObject } from "../../wire/json.ts";
export type { ProtocolName } from "../../wire/protocols.ts";
export type { ErrorKind, ProviderError } from "../../wire/provider_error.ts";
