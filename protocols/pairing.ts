import type { ToolCallPart, ToolResultPart, Turn } from "./conversation.ts";
import { partsOfType } from "./turns.ts";

/** The calls of one assistant turn, held against the results right after it. */
export interface Round {
  /** The assistant turn, unless results stand after something else. */
  caller?: Turn;
  /** The tool turn, unless the calls got none. */
  answer?: Turn;
  /** Calls whose id no result has. */
  unanswered: ToolCallPart[];
  /** Results whose id no call has. */
  orphans: ToolResultPart[];
}

/** Every round in which calls and results do not pair up by id, in order. */
export function brokenRounds(turns: readonly Turn[]): Round[] {
  const rounds: Round[] = [];
  for (let i = 0; i <= turns.length; i++) {
    const caller = turns[i - 1]?.role === "assistant"
      ? turns[i - 1]
      : undefined;
    const answer = turns[i]?.role === "tool" ? turns[i] : undefined;
    if (caller === undefined && answer === undefined) continue;
    const calls = partsOfType(caller?.parts ?? [], "toolCall");
    const results = partsOfType(answer?.parts ?? [], "toolResult");
    const unanswered = without(calls, results);
    const orphans = without(results, calls);
    if (unanswered.length + orphans.length > 0) {
      rounds.push({ caller, answer, unanswered, orphans });
    }
  }
  return rounds;
}

/** The first item whose key an earlier one has. Absent keys never clash. */
export function firstRepeat<T>(
  items: Iterable<T>,
  keyOf: (item: T) => string | undefined,
): T | undefined {
  const seen = new Set<string | undefined>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined && seen.has(key)) return item;
    seen.add(key);
  }
}

function without<T extends { id?: string }>(
  parts: T[],
  others: { id?: string }[],
): T[] {
  if (parts.length === 0) return parts;
  const ids = new Set(others.map(({ id }) => id));
  return parts.filter(({ id }) => !ids.has(id));
}
