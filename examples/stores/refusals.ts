import { StoreError, type StoreErrorKind } from "@rehearse/kit/fakes";

/** Refuses the call unless something holds. */
export function need(holds: unknown, kind: StoreErrorKind): asserts holds {
  if (!holds) throw new StoreError(kind);
}

/** The id, unless it is blank. */
export function named(id: string): string {
  need(id.trim() !== "", "invalid");
  return id;
}
