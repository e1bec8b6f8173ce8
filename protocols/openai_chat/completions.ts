// The routes beside `/chat/completions`: the legacy one that continues a prompt,
// and Mistral's for filling in the middle and for stored agents.
import {
  asArray,
  asNumber,
  asObject,
  type Json,
  type JsonObject,
  textOrJson,
} from "../../internal/base/json.ts";
import { oncePer } from "../../internal/base/once_per.ts";
import type { Call } from "../call.ts";
import { type Codec, type FinishedReply, jsonResponse } from "../codec.ts";
import { type ModelRequest, type Part, textOf } from "../conversation.ts";
import type { Rule } from "../rule.ts";
import { COMPLETION_RULES, hasPrompt } from "./completion_rules.ts";
import type { ChatDialect } from "./dialect.ts";
import type { ChatOperation } from "./routes.ts";
import { totals } from "./usage.ts";

type ChatCodec = Codec<ChatDialect, ChatOperation>;
type ChatCall = Call<ChatDialect>;

const MAX_CHOICES = 128;
const FINISHES: Record<string, string> = {
  length: "length",
  contentFilter: "content_filter",
};

/** An agent's request is a chat, with the agent where the model would be. */
const agentAsChat = oncePer((call: ChatCall): ChatCall => {
  const { agent_id, ...rest } = asObject(call.body);
  return { ...call, body: { ...rest, model: agent_id } };
});

function asChat(call: ChatCall): ChatCall {
  return call.params.kind === "agents" ? agentAsChat(call) : call;
}

/** Mistral fills in the middle with a chat's reply. */
function isLegacy(call: Call): boolean {
  return hasPrompt(call) && call.params.kind === undefined;
}

/** Rules about chats say nothing of a prompt. */
function forChats(rule: Rule<ChatDialect>): Rule<ChatDialect> {
  if (rule.name === "model/retired") return rule;
  return {
    ...rule,
    check: (call, request) =>
      hasPrompt(call) ? undefined : rule.check(asChat(call), request),
  };
}

/** A codec that also answers those routes. */
export function withCompletions(chat: ChatCodec): ChatCodec {
  return {
    ...chat,
    rules: [...chat.rules.map(forChats), ...COMPLETION_RULES],

    decodeRequest(call) {
      const request = chat.decodeRequest(asChat(call));
      if (!hasPrompt(call)) return request;
      const parts = promptsOf(call).map((text): Part => ({
        type: "text",
        text,
        path: "prompt",
      }));
      return {
        ...request,
        turns: [{ role: "user", parts, path: "prompt" }],
        tools: [],
      };
    },

    encodeReply(reply, request, call) {
      if (!isLegacy(call)) return chat.encodeReply(reply, request, call);
      return jsonResponse({
        ...headOf(reply, request, call),
        choices: textsOf(reply, call).map((text, index) =>
          choice(text, index, reply)
        ),
        usage: totals(reply.usage),
      }, call.dialect.headers?.(call.memory));
    },

    encodeStream(reply, request, call, split) {
      if (!isLegacy(call)) {
        return chat.encodeStream(reply, request, call, split);
      }
      const head = headOf(reply, request, call);
      const chunk = (fields: JsonObject, delta?: boolean) => ({
        data: JSON.stringify({ ...head, ...fields }),
        delta,
      });
      const events = textsOf(reply, call).flatMap((text, index) => [
        ...split(text).map((piece) =>
          chunk({ choices: [choice(piece, index)] }, true)
        ),
        chunk({ choices: [choice("", index, reply)] }),
      ]);
      if (asObject(asObject(call.body).stream_options).include_usage) {
        events.push(chunk({ choices: [], usage: totals(reply.usage) }));
      }
      return {
        headers: {
          "content-type": "text/event-stream",
          ...call.dialect.headers?.(call.memory),
        },
        framing: "sse",
        events: [...events, { data: "[DONE]" }],
      };
    },
  };
}

/** One prompt or several. Tokens are given as their JSON. */
function promptsOf({ body }: Call): string[] {
  const { prompt = "" } = asObject(body);
  const several = asArray(prompt).some((one) => typeof one !== "number");
  return (several ? asArray(prompt) : [prompt]).map(textOrJson);
}

/** The same text for each of the `n` choices of each prompt. */
function textsOf({ parts }: FinishedReply, call: Call): string[] {
  const { n, echo } = asObject(call.body);
  const length = Math.min(Math.max(asNumber(n) ?? 1, 1), MAX_CHOICES);
  return promptsOf(call).flatMap((prompt) =>
    Array.from({ length }, () => (echo === true ? prompt : "") + textOf(parts))
  );
}

function headOf(
  reply: FinishedReply,
  request: ModelRequest,
  { memory }: Call,
): JsonObject {
  return {
    id: reply.id ?? memory.id("cmpl-", 29),
    object: "text_completion",
    created: memory.nowSeconds,
    model: reply.model ?? request.model,
  };
}

function choice(text: string, index: number, ended?: FinishedReply): Json {
  const finish_reason = ended ? FINISHES[ended.finish] ?? "stop" : null;
  return { text, index, logprobs: null, finish_reason };
}
