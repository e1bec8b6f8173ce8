import type { ChatMemoryStore } from "@rehearse/kit/fakes";
import { decodeMessage, encodeMessage } from "../encoding.ts";
import { named, need } from "../refusals.ts";
import { evaluate, type Send } from "./script.ts";

const APPEND = `
  for i = 2, #ARGV do redis.call('RPUSH', KEYS[1], ARGV[i]) end
  if #ARGV > 1 then redis.call('ZADD', KEYS[2], redis.call('INCR', KEYS[3]), ARGV[1]) end
`;
const DELETE =
  "redis.call('DEL', KEYS[1]) redis.call('ZREM', KEYS[2], ARGV[1])";

/** Chat memory in Redis: a list for each history, and a counter for activity. */
export function redisChatStore(send: Send): ChatMemoryStore {
  const keys = (id: string) => [`chat:${named(id)}`, "chats", "chats:activity"];
  return {
    append: async (id, messages) =>
      void await evaluate(
        send,
        APPEND,
        keys(id),
        id,
        ...messages.map(encodeMessage),
      ),
    read: async (id) =>
      (await send(["LRANGE", keys(id)[0], "0", "-1"]) as string[]).map(
        decodeMessage,
      ),
    delete: async (id) => void await evaluate(send, DELETE, keys(id), id),
    async list({ limit, offset }) {
      need(limit > 0 && offset >= 0, "invalid");
      return await send([
        "ZREVRANGE",
        "chats",
        `${offset}`,
        `${offset + limit - 1}`,
      ]) as string[];
    },
  };
}
