import type { Document } from "./format/document.ts";

const UNIT_MS: Readonly<Record<string, number>> = {
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: 86_400_000,
  w: 604_800_000,
};

/** The milliseconds in an age such as `24h`, `7d` or `4w`; `NaN` if it is none. */
export function parseAge(age: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?([smhdw])$/i.exec(age) ?? [];
  return Number(amount) * UNIT_MS[unit.toLowerCase()];
}

/** When a document was last recorded, if that is too long ago. Undated is never. */
export function expiredAt(
  { http, grpc, ws }: Document,
  maxAge: string,
  nowMs: number,
): string | undefined {
  let newest = -Infinity;
  for (const { recordedAt } of [...http, ...grpc, ...ws]) {
    const time = Date.parse(recordedAt);
    if (time > newest) newest = time;
  }
  const expired = newest > -Infinity && nowMs - newest > parseAge(maxAge);
  return expired ? toTimestamp(newest) : undefined;
}

/** A time in RFC 3339, to the second. */
export function toTimestamp(ms: number): string {
  return new Date(ms).toISOString().replace(/\.\d+Z$/, "Z");
}
