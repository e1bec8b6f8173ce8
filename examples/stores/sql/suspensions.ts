import {
  type ChatMessage,
  storeDigest,
  type Suspension,
  type SuspensionStore,
} from "@rehearse/kit/fakes";
import { decodeMessage, encodeMessage } from "../encoding.ts";
import { named, need } from "../refusals.ts";
import { type Database, table } from "./database.ts";

const suspensions = table<Suspension>("suspensions");
/** Apart, so that this table can have stricter permissions. */
const parked = table<string[]>("suspended_messages");

function isValid(
  { id, call, historyLength, digest }: Suspension,
  messages: ChatMessage[],
): boolean {
  const awaited = messages.findLast((m) => m.role === "assistant")?.toolCalls
    ?.[call.position];
  return /^(?!\s)\P{Cc}{1,256}(?<!\s)$/u.test(id) &&
    digest === storeDigest(messages) &&
    messages[historyLength] !== undefined &&
    awaited?.id === call.id && awaited.name === call.name &&
    messages.flatMap((m) => m.toolCalls ?? []).every((each) =>
      each === awaited
        ? each.arguments === "[redacted]"
        : each.arguments !== "[redacted]" && each.id !== call.id
    );
}

/** Suspended invocations in SQL. */
export function sqlSuspensionStore(db: Database): SuspensionStore {
  return {
    create: (suspension, messages) =>
      db.transaction(suspension.id, async (query) => {
        need(isValid(suspension, messages), "invalid");
        need(!await suspensions.get(query, suspension.id), "conflict");
        await suspensions.put(query, suspension.id, suspension);
        await parked.put(query, suspension.id, messages.map(encodeMessage));
      }),
    get: async (id) => await suspensions.get(db.query, named(id)),
    async reveal(id) {
      const encoded = await parked.get(db.query, named(id));
      return encoded && { messages: () => encoded.map(decodeMessage) };
    },
    remove: (id) =>
      db.transaction(id, async (query) => {
        const old = await suspensions.get(query, named(id));
        await suspensions.delete(query, id);
        await parked.delete(query, id);
        return old;
      }),
  };
}
