import { sortJsonText } from "../../../internal/base/sorted_json.ts";
import {
  type Part,
  textOf,
  type Turn,
} from "../../../protocols/conversation.ts";
import { partsOfType } from "../../../protocols/turns.ts";
import type { RepeatedTurns } from "./shown.ts";

interface Seen {
  key: string;
  exchange: number;
  reasoned: boolean;
  /** The turn as it was last sent, which is quicker to compare than its key. */
  sent?: Turn;
}

/** Remembers the turns of one recording, so that each is shown once. */
export class History {
  readonly #seen: Seen[] = [];
  readonly #latest = new Map<string, number>();
  readonly #toolNames = new Map<string | undefined, string>();

  /** A request's turns, with each run of known ones folded into a marker. */
  fold(sent: readonly Turn[], exchange: number): (Turn | RepeatedTurns)[] {
    const turns = joinReplies(sent).map((turn) => this.#named(turn));
    const folded: (Turn | RepeatedTurns)[] = [];
    const known = this.#seen.length;
    let next = -1;
    for (const [i, turn] of turns.entries()) {
      const due = next < known ? this.#seen[next] : undefined;
      const isAsBefore = due !== undefined && isSame(due.sent, turn);
      const key = isAsBefore ? due.key : keyOf(turn);
      const follows = due?.key === key;
      if (follows && !isAsBefore) due.sent = turn;
      const at = follows ? next : this.#latest.get(key) ?? known;
      // The last turn is what is being asked, even if it was asked before.
      if (at >= known || i === turns.length - 1) {
        folded.push(turn);
        if (!follows) this.#remember(turn, key, exchange);
        next = -1;
        continue;
      }
      const { exchange: from, reasoned } = this.#seen[at];
      if (!follows) folded.push({ role: "repeated", count: 0, from });
      const run = folded.at(-1) as RepeatedTurns;
      run.count++;
      if (reasoned && !hasReasoning(turn)) run.withoutReasoning = true;
      next = at + 1;
    }
    return folded;
  }

  /** Notes a reply, which later requests send back as history. */
  addReply(parts: Part[], exchange: number): void {
    const turn = this.#named({ role: "assistant", parts });
    this.#remember(turn, keyOf(turn), exchange);
  }

  #remember(turn: Turn, key: string, exchange: number): void {
    this.#latest.set(key, this.#seen.length);
    this.#seen.push({ key, exchange, reasoned: hasReasoning(turn) });
  }

  /** Where the provider holds the history, a result has only its call's id. */
  #named(turn: Turn): Turn {
    for (const { id, name } of partsOfType(turn.parts, "toolCall")) {
      this.#toolNames.set(id, name);
    }
    for (const result of partsOfType(turn.parts, "toolResult")) {
      result.name ??= this.#toolNames.get(result.id);
    }
    return turn;
  }
}

/** Some protocols send one reply back as several messages. */
function joinReplies(turns: readonly Turn[]): Turn[] {
  const joined: Turn[] = [];
  for (const turn of turns) {
    const open = joined.at(-1);
    if (turn.role === "assistant" && open?.role === "assistant") {
      for (const part of turn.parts) open.parts.push(part);
    } else joined.push(turn);
  }
  return joined;
}

function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) || Array.isArray(b)) {
    return Array.isArray(a) && Array.isArray(b) && a.length === b.length &&
      a.every((item, i) => isSame(item, b[i]));
  }
  if (!(a instanceof Object && b instanceof Object)) return false;
  const [left, right] = [a, b] as Record<string, unknown>[];
  let unmatched = 0;
  for (const _ in right) unmatched++;
  for (const key in left) {
    if (!(key in right && isSame(left[key], right[key]))) return false;
    unmatched--;
  }
  return unmatched === 0;
}

function hasReasoning({ parts }: Turn): boolean {
  return parts.some((part) =>
    part.type === "reasoning" || (part.type === "toolCall" && part.signature)
  );
}

/** Clients reshape a reply as they send it back, so only its gist identifies it. */
function keyOf({ role, parts }: Turn): string {
  if (role !== "assistant") {
    const gist = parts.map((part) => ({ ...part, id: undefined }));
    return JSON.stringify(
      { role, gist },
      (key, value) => key === "path" ? undefined : value,
    );
  }
  const calls = partsOfType(parts, "toolCall")
    .map((call) => [call.name, sortJsonText(call.arguments || "{}")]);
  return JSON.stringify([textOf(parts).trim(), calls]);
}
