/**
 * Finds what should not be committed among cassettes.
 *
 * @module
 */
export { auditCassettes, type AuditReport } from "./audit_cassettes.ts";

export type { CassettePaths } from "../find_cassettes.ts";
export type { AuditFinding, AuditRule } from "./finding.ts";
export type { AuditOptions } from "./options.ts";
