import type { ChatMessage } from "./chat_memory.ts";
import { storeDigest } from "./digest.ts";
import { checkFree, checkId, copy, need, toStore } from "./memory_store.ts";

/** What is known of a parked conversation without revealing its messages. */
export interface Suspension {
  /** Up to 256 characters, with no padding and no control character. */
  id: string;
  /**
   * The call that awaits approval, at `position` (from 0) among the calls of
   * the last assistant message. Its arguments alone read `[redacted]`.
   */
  call: { id: string; name: string; position: number };
  /** How many messages were history before this invocation: fewer than all. */
  historyLength: number;
  /** The `storeDigest()` of the messages. */
  digest: string;
}

/** Messages that do not show when this object is logged or serialised. */
export interface RevealedMessages {
  /** The messages. */
  messages(): ChatMessage[];
}

/** Suspended invocations: conversations parked until a call is approved. */
export interface SuspensionStore {
  /** Parks a conversation, if the messages are as the suspension says. */
  create(suspension: Suspension, messages: ChatMessage[]): Promise<void>;
  /** The suspension without its messages, if there is one. */
  get(id: string): Promise<Suspension | undefined>;
  /** The messages, as often as they are asked for. */
  reveal(id: string): Promise<RevealedMessages | undefined>;
  /** Erases everything under the id, and returns the suspension that it had. */
  remove(id: string): Promise<Suspension | undefined>;
}

/** Makes an empty {@linkcode SuspensionStore} in memory. */
export function memorySuspensionStore(): SuspensionStore {
  const records = new Map<string, [Suspension, ChatMessage[]]>();
  const store = toStore<Omit<SuspensionStore, "reveal">>({
    create(suspension, messages) {
      checkSuspension(suspension, messages);
      checkFree(records, suspension.id);
      records.set(suspension.id, [suspension, messages]);
    },
    get: (id) => records.get(checkId(id))?.[0],
    remove(id) {
      const found = records.get(checkId(id));
      records.delete(id);
      return found?.[0];
    },
  });
  return {
    ...store,
    reveal: (id) =>
      new Promise((resolve) => {
        const messages = records.get(checkId(id))?.[1];
        resolve(messages && { messages: () => copy(messages) });
      }),
  };
}

function checkSuspension(
  { id, call, historyLength, digest }: Suspension,
  messages: ChatMessage[],
): void {
  const valid = (holds: unknown, problem: string) =>
    need(holds, "invalid", problem);
  valid(checkId(id) === id.trim(), "the id is padded");
  valid(id.length <= 256, "the id is over 256 characters long");
  valid(!/\p{Cc}/u.test(id), "the id has a control character");
  valid(digest === storeDigest(messages), "the digest differs");
  valid(historyLength in messages, "historyLength is impossible");
  const all = messages.flatMap(({ toolCalls = [] }) => toolCalls);
  const batch = messages.findLast(({ role }) => role === "assistant");
  const awaited = batch?.toolCalls?.[call.position];
  valid(awaited?.id === call.id, "the call is not at its position");
  valid(awaited!.name === call.name, "the call has another name");
  valid(all.filter((c) => c.id === call.id).length === 1, "the call repeats");
  const redacted = all.filter((c) => c.arguments === "[redacted]");
  valid(redacted.includes(awaited!), "the call's arguments are not redacted");
  valid(redacted.every((c) => c.id === call.id), "another call is redacted");
}
