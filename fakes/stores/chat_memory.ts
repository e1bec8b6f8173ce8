import { checkCount, checkId, toStore } from "./memory_store.ts";

/** A message in a history. A list that is absent differs from an empty one. */
export interface ChatMessage {
  /** Who speaks. */
  role: "system" | "user" | "assistant" | "tool";
  /** What they say, or a tool's result. */
  text: string;
  /** The pictures that a user attached. */
  images?: { mediaType: string; bytes: Uint8Array }[];
  /** The calls that an assistant makes, with their arguments as JSON text. */
  toolCalls?: { id: string; name: string; arguments: string }[];
  /** The call that a tool's message answers. */
  toolCallId?: string;
}

/** An ordered history for each conversation. */
export interface ChatMemoryStore {
  /** Adds a batch, whole and unbroken. An empty one does nothing at all. */
  append(conversation: string, messages: ChatMessage[]): Promise<void>;
  /** The history, oldest first. An unknown conversation's is empty. */
  read(conversation: string): Promise<ChatMessage[]>;
  /** Forgets the conversation, if there is one. */
  delete(conversation: string): Promise<void>;
  /** The ids of conversations, the one last appended to first. */
  list(page: { limit: number; offset: number }): Promise<string[]>;
}

/** Makes an empty {@linkcode ChatMemoryStore} in memory. */
export function memoryChatStore(): ChatMemoryStore {
  /** In order of activity, as a map keeps the order of insertion. */
  const histories = new Map<string, ChatMessage[]>();
  return toStore<ChatMemoryStore>({
    append(id, messages) {
      const history = histories.get(checkId(id)) ?? [];
      if (messages.length === 0) return;
      for (const message of messages) history.push(message);
      histories.delete(id);
      histories.set(id, history);
    },
    read: (id) => histories.get(checkId(id)) ?? [],
    delete: (id) => void histories.delete(checkId(id)),
    list({ limit, offset }) {
      checkCount(limit, 1, "limit");
      checkCount(offset, 0, "offset");
      return [...histories.keys()].reverse().slice(offset, offset + limit);
    },
  });
}
