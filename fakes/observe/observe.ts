import {
  type Clock,
  clockWith,
  systemClock,
} from "../../internal/runtime/clock.ts";
import { concatBytes, toText } from "../../internal/base/bytes.ts";
import {
  decodeResponse,
  type Exchange,
  openExchange,
} from "../../protocols/exchange.ts";
import { checkOptions, STRING } from "../../internal/base/check.ts";
import { type BodyEnd, BodyTap } from "../../internal/http/body_tap.ts";
import {
  type Fetch,
  headerPairs,
  type HttpRequest,
  type HttpResponse,
} from "../../internal/http/handler.ts";
import { sendRequest } from "../../internal/http/send_request.ts";
import { toFetch } from "../../internal/http/to_fetch.ts";
import { nextTask } from "../../internal/runtime/next_task.ts";
import { withBody } from "../../internal/http/fetched_response.ts";
import { tryParseJson } from "../../internal/base/json.ts";
import { kindOfStatus } from "../../protocols/provider_error.ts";
import type { ReceivedRequest, RequestOutcome } from "../received_request.ts";
import { SENDINGS } from "../sendings.ts";
import { type FailureKind, judgeOutput } from "./verdict.ts";

/** One attempt that passed through an observer. Its `reply` is from the wire. */
export interface ObservedRequest extends ReceivedRequest {
  /** How the attempt has ended, so far; never `refused`. */
  outcome: RequestOutcome;
  /** Why it failed, if it did. */
  failure: FailureKind | undefined;
  /** What `fetch`, or a read of the body, rejected with. */
  cause?: unknown;
  /** Whether structured output was JSON that fits its schema, if it was due. */
  parsed?: boolean;
  /** When it was sent, in milliseconds since 1970. */
  startMs: number;
  /** How long it took, once it has ended. */
  durationMs?: number;
}

/** Something that the application told an observer. */
export interface ObservedEvent {
  /** What happened. */
  name: string;
  /** The details. */
  data: unknown;
  /** When, in milliseconds since 1970. */
  timeMs: number;
  /** How many requests had been sent by then. */
  afterRequests: number;
}

/** A `fetch` that keeps records. */
export interface Observer {
  /** Give this to an SDK. */
  readonly fetch: Fetch;
  /** Every attempt so far, in order, with those that are not for a model. */
  readonly requests: readonly ObservedRequest[];
  /** The application's own events, in order. */
  readonly events: readonly ObservedEvent[];
  /** Adds an event, such as a cache hit or a fallback. It works detached. */
  emit(name: string, data?: unknown): void;
}

/** Options for {@linkcode observe}. */
export interface ObserveOptions {
  /** What times are read from. @default the system's clock */
  clock?: Pick<Clock, "now">;
  /** The provider behind a host of your own. @default the host's owner */
  dialect?: string;
}

/**
 * Wraps a `fetch`, be it a fake's, a cassette's or a live one, and records each
 * attempt in provider-neutral form. Streams pass through as they arrive.
 *
 * @param fetch What answers.
 * @param options How records are made.
 *
 * @example The attempt that an SDK hides
 * ```ts
 * import assert from "node:assert/strict";
 * import OpenAI from "openai";
 * import { fakeModel, observe } from "@rehearse/kit/fakes";
 *
 * await using model = fakeModel([{ error: { status: 429 } }, "31 C"]);
 * const { fetch, requests } = observe(model.fetch);
 * const client = new OpenAI({ fetch, apiKey: "unused" });
 * await client.responses.create({ model: "gpt-5", input: "Madrid?" });
 *
 * assert.deepEqual(requests.map((r) => r.failure), ["rateLimit", undefined]);
 * ```
 */
export function observe(fetch: Fetch, options: ObserveOptions = {}): Observer {
  if (typeof fetch !== "function") {
    throw new TypeError(
      "Cannot observe: expected a fetch function, such as model.fetch",
    );
  }
  checkOptions(
    options,
    { clock: clockWith("now"), dialect: STRING },
    "observe",
  );
  const { clock = systemClock, dialect } = options;
  const requests: ObservedRequest[] = [];
  const events: ObservedEvent[] = [];

  async function observed(sent: HttpRequest): Promise<HttpResponse> {
    const { signal } = sent;
    const request = newRecord(sent, clock.now());
    requests.push(request);
    const exchange = await openExchange(sent, sent.body, { name: dialect });
    if (exchange) {
      Object.assign(request, decodeRequest(exchange));
      request.raw.body = exchange.call.body ?? request.raw.body;
      SENDINGS.set(request, { exchange, timeMs: request.startMs });
    }

    const end = (outcome: RequestOutcome, failure?: FailureKind) => {
      request.outcome = outcome;
      request.failure = failure;
      const output = judgeOutput(request);
      request.parsed = output && output.problem === undefined;
      request.durationMs = clock.now() - request.startMs;
    };
    const broke = (cause: unknown, reported?: FailureKind) => {
      request.cause = cause;
      if (signal?.aborted) end("aborted", reported ?? "aborted");
      else end("dropped", "network");
    };

    let response: Response;
    try {
      response = await sendRequest(fetch, sent);
    } catch (cause) {
      broke(cause);
      throw cause;
    }

    const { status } = response;
    const isError = status >= 400;
    const codec = isError || request.operation === "generate"
      ? exchange?.codec
      : undefined;
    const chunks: Uint8Array[] = [];
    request.status = status;
    request.outcome = "unread";
    request.failure = isError ? kindOfStatus(status) : undefined;

    const onEnd = ({ how, reason }: BodyEnd) => {
      if (request.outcome !== "unread") return;
      const decoded = codec &&
        decodeResponse(
          codec,
          status,
          response.headers,
          concatBytes(chunks.splice(0)),
        );
      if (!isError) request.reply = decoded?.reply;
      request.error = decoded?.error;
      const reported = request.error?.kind ?? request.failure;
      const isWhole = decoded ? decoded.complete : how === "read";
      if (how === "failed" && !(signal?.aborted && isWhole)) {
        broke(reason, reported);
      } else if (reported || isWhole) {
        end("answered", reported);
      } else if (how === "read") end("answered", "incomplete");
      else end("aborted", "aborted");
    };
    if (response.body === null) {
      onEnd({ how: "read" });
      return response;
    }
    const isLines = /ndjson/.test(response.headers.get("content-type") ?? "");
    const tap: BodyTap = new BodyTap(response.body, {
      onChunk(chunk) {
        if (codec === undefined) return;
        chunks.push(chunk);
        // Ollama's client stops at the last line, and neither reads on nor cancels.
        const isLast = isLines &&
          decodeResponse(codec, status, response.headers, chunk).complete;
        if (!isLast) return;
        onEnd({ how: "read" });
        tap.readAhead();
      },
      onEnd,
      async onStop(reason) {
        // SDKs discard an error that they will retry, and its kind is in there.
        if (isError) {
          tap.readAhead();
          await nextTask();
        }
        await tap.cancel(reason);
      },
    });
    return withBody(response, tap.body);
  }

  return {
    fetch: toFetch(observed),
    requests,
    events,
    emit(name, data) {
      const afterRequests = requests.length;
      events.push({ name, data, timeMs: clock.now(), afterRequests });
    },
  };
}

function newRecord(
  { method, url, headers, body: content }: HttpRequest,
  startMs: number,
): ObservedRequest {
  const fields = Object.fromEntries(headerPairs({ headers }));
  return {
    model: "",
    turns: [],
    tools: [],
    settings: {},
    stream: false,
    raw: {
      method,
      url: url.href,
      headers: fields,
      body: tryParseJson(toText(content)),
      content,
    },
    outcome: "pending",
    failure: undefined,
    startMs,
  };
}

function decodeRequest(
  { protocol, codec, call }: Exchange,
): Partial<ObservedRequest> {
  const { model, turns, tools, settings, stream } = codec.decodeRequest(call);
  const { dialect: { name: dialect }, operation } = call;
  return {
    protocol,
    dialect,
    operation,
    model,
    turns,
    tools,
    settings,
    stream,
  };
}
