/**
 * What every contract kit shares: cases, deviations and the enrolment gate.
 *
 * @module
 */
export type {
  ContractCase,
  ContractOptions,
} from "../../runtime/contract/cases.ts";
export type { Deviations } from "../../runtime/contract/deviations.ts";
export { type CaseResult, runCases } from "../../runtime/contract/run_cases.ts";
export { assertEnrolled, type EnrolmentOptions } from "./enrolment.ts";
