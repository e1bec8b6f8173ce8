/** Why a store refused a call. */
export type StoreErrorKind =
  | "invalid"
  | "conflict"
  | "missing"
  | "stale"
  | "illegal-transition"
  | "bad-token"
  | "not-consumable"
  | "not-claimable"
  | "wrong-stream"
  | "wrong-sequence"
  | "wrong-link"
  | "wrong-hash"
  | "wrong-schema-version"
  | "repeated-id";

/**
 * A store's refusal. The contract kits read only `kind`, so a store may throw
 * an error class of its own.
 */
export class StoreError extends Error {
  /** Always `StoreError`. */
  override readonly name = "StoreError";
  /** Why the call was refused. */
  readonly kind: StoreErrorKind;

  /** Makes a refusal of one kind. */
  constructor(kind: StoreErrorKind, message: string = kind) {
    super(message);
    this.kind = kind;
  }
}
