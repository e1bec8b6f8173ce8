// A minimal reproduction of each case that an SDK fails. None uses the kit, a
// bridge or a codec, so a failure that one confirms is the SDK's own.
import { getEventListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { type Ask, call } from "./bare_calls.ts";
import {
  bodiesOf,
  chunk,
  failing,
  ok,
  open,
  silent,
  sse,
} from "./bare_responses.ts";
import { type Sdk, SUBJECTS } from "./subjects.ts";

/** Resolves to whether an SDK shows the fault. */
export type Reproduction = (sdk: Sdk) => Promise<boolean>;

const JSON_TYPE = "application/json";
const stream = true;
const whole = (sdk: Sdk) => bodiesOf(sdk).stream.join("");
const begun = (sdk: Sdk) => bodiesOf(sdk).stream.slice(0, 2).join("");

/** The AI SDK's finish reason for a stream that was cut counts as an error. */
const succeeds = async (sdk: Sdk, ask: Ask) =>
  (await call(sdk, ask)).json?.includes('"interrupted"') === false;
const sends = async (sdk: Sdk, ask: Partial<Ask>) =>
  (await call(sdk, { fetch: failing(400), ...ask })).requests[0] as
    | Request
    | undefined;
const messageOf = async (sdk: Sdk, ask: Ask) =>
  (await call(sdk, ask)).error?.message ?? "";
const printed = async (sdk: Sdk, ask: Ask) =>
  inspect((await call(sdk, ask)).error, { depth: 8, maxStringLength: null });
const outlasts = (ms: number, work: Promise<unknown>) =>
  Promise.race([sleep(ms, true), work.then(() => false)]);

/** Whether a stream, spelled in another legal way, loses its text or its ending. */
async function misreads(sdk: Sdk, body: string): Promise<boolean> {
  const { json = "" } = await call(sdk, { stream, fetch: ok(body) });
  return !json.includes("Hello") || !/"(stop|end_turn)"/i.test(json);
}

/** The AI SDK's models say so in the error, and the others try again. */
async function retries(sdk: Sdk, ask: Ask): Promise<boolean> {
  const { requests, error } = await call(sdk, { ...ask, maxRetries: 1 });
  return requests.length > 1 || error?.isRetryable === true;
}

/** Whether a second request comes within 6 s, when 20 s were asked for. */
function retriesEarly(
  headers: (date: string[]) => Record<string, string>,
): Reproduction {
  return async (sdk) => {
    const date = new Date(Date.now() + 20_000).toUTCString().split(/,? /);
    const outcome = call(sdk, {
      fetch: failing(429, {}, headers(date)),
      maxRetries: 1,
    });
    return !await outlasts(6000, outcome) &&
      (await outcome).requests.length > 1;
  };
}

/** Whether a call with a timeout hangs, or fails as if the caller had aborted. */
async function missesTimeout(sdk: Sdk, ask: Ask): Promise<boolean> {
  const outcome = call(sdk, { ...ask, timeout: 2000 });
  return await outlasts(5000, outcome) ||
    (await outcome).error?.name === "AbortError";
}

async function keepsOpen(
  sdk: Sdk,
  body: string,
  leave?: boolean,
): Promise<boolean> {
  const fetch = open(body);
  await outlasts(3000, call(sdk, { stream, leave, fetch }));
  return await sleep(100).then(() => !fetch.released);
}

async function mergesCalls(sdk: Sdk, index?: number): Promise<boolean> {
  const piece = (fields: object) =>
    chunk({ tool_calls: [{ index, ...fields }] });
  const body =
    ["A", "B"].map((id) =>
      piece({ id, type: "function", function: { name: "f", arguments: "" } }) +
      piece({ function: { arguments: `{"n":"${id}"}` } })
    ).join("") + chunk({}, "tool_calls");
  const { json = "{}" } = await call(sdk, { stream, fetch: ok(body) });
  const { choices, kwargs } = JSON.parse(json);
  const calls = JSON.stringify(
    choices?.[0].message.tool_calls ?? kwargs?.tool_calls ?? [],
  );
  return JSON.parse(calls).length !== 2 || calls.match(/"n\\?"/g)?.length !== 2;
}

const callWith = (text: string) => ({
  tool_calls: [{
    index: 0,
    id: "A",
    type: "function",
    function: { name: "f", arguments: text },
  }],
});

function dropsSetting(name: string, wire: string): Reproduction {
  return async (sdk) => {
    const request = await sends(sdk, {
      settings: { [sdk === "openai" ? wire : name]: 0.125 },
    });
    return !(await request!.text()).includes("0.125");
  };
}

/** By the id of the case. */
export const REPRODUCTIONS: Record<string, Reproduction> = {
  "settings: presencePenalty reaches the wire": dropsSetting(
    "presencePenalty",
    "presence_penalty",
  ),
  "settings: frequencyPenalty reaches the wire": dropsSetting(
    "frequencyPenalty",
    "frequency_penalty",
  ),
  "extras: body fields that are not JSON are refused": async (sdk) =>
    !!await sends(sdk, { extraBody: ["user"] }),
  "policy: body fields cannot shadow the adapter's own": async (sdk) =>
    (await (await sends(sdk, { extraBody: { contents: "shadow" } }))?.json())
      ?.contents === "shadow",
  "policy: reserved headers are refused": async (sdk) =>
    !!await sends(sdk, {
      headers: { authorization: "1", "x-api-key": "1", "x-goog-api-key": "1" },
    }),

  async "tools: a call without arguments has {}"(sdk) {
    if (SUBJECTS[sdk].protocol !== "openai-chat") return false;
    const choices = [{ message: { role: "assistant", ...callWith("") } }];
    const { json } = await call(sdk, {
      fetch: ok(JSON.stringify({ choices }), JSON_TYPE),
    });
    return json!.includes('"invalid_tool_calls":[{');
  },
  async "tools: broken arguments are not repaired, streamed"(sdk) {
    const body = chunk(callWith('{"unit":"cel')) + chunk({}, "tool_calls");
    const { json = "" } = await call(sdk, { stream, fetch: ok(body) });
    return json.includes('"args":{"unit":"cel"}');
  },
  "tools: two calls may both have index 0": (sdk) => mergesCalls(sdk, 0),
  "tools: two calls may have no index": (sdk) => mergesCalls(sdk),

  "stream: a lone CR ends a line": (sdk) =>
    misreads(sdk, whole(sdk).replaceAll("\n", "\r")),
  "stream: comments and other fields are skipped": (sdk) =>
    misreads(sdk, whole(sdk).replaceAll("data:", ": keep-alive\ndata:")),
  "stream: data may span lines": (sdk) =>
    misreads(sdk, whole(sdk).replaceAll("data: {", "data: {\ndata: ")),
  "stream: events that carry nothing are skipped": (sdk) => {
    const idle = /anthropic/.test(sdk) ? sse({ type: "future_event" }) : "";
    return misreads(sdk, begun(sdk) + idle + bodiesOf(sdk).stream[2]);
  },

  "broken: an empty 200 is an error": (sdk) =>
    succeeds(sdk, { fetch: ok("", JSON_TYPE) }),
  "broken: an empty 200 is an error, streamed": (sdk) =>
    succeeds(sdk, { stream, fetch: ok("") }),
  "broken: a 200 that is no reply is an error": (sdk) =>
    succeeds(sdk, { fetch: ok('{"ok":true}', JSON_TYPE) }),
  "broken: a 200 that is no reply is an error, streamed": (sdk) =>
    succeeds(sdk, { stream, fetch: ok('{"ok":true}', JSON_TYPE) }),
  "broken: a 200 in HTML is an error": (sdk) =>
    succeeds(sdk, { fetch: ok("<html>", "text/html") }),
  "broken: a 200 in HTML is an error, streamed": (sdk) =>
    succeeds(sdk, { stream, fetch: ok("<html>", "text/html") }),
  "broken: a body cut short is an error, streamed": (sdk) =>
    succeeds(sdk, { stream, fetch: ok(`${begun(sdk)}data: {"`) }),
  "broken: a stream that closes before its finish is an error": async (sdk) =>
    await succeeds(sdk, { stream, fetch: ok(bodiesOf(sdk).stream[0]) }) ||
    await succeeds(sdk, { stream, fetch: ok(begun(sdk)) }),
  "broken: half a tool call is never passed on": (sdk) =>
    succeeds(sdk, { stream, fetch: ok(bodiesOf(sdk).halfCall) }),

  "errors: a key with a line break is not quoted": async (sdk) =>
    (await printed(sdk, { apiKey: "dummy-key\nx", fetch: failing(401) }))
      .includes("dummy-key"),
  "policy: a key that the provider echoes is masked": async (sdk) =>
    (await printed(sdk, {
      fetch: failing(401, { message: "Bad key dummy-key" }),
    })).includes("dummy-key"),
  "policy: messages hold no response body": async (sdk) =>
    (await messageOf(sdk, { fetch: failing(400, { message: "Words" }) }))
      .includes("Words"),
  async "policy: messages hold no address"(sdk) {
    const refused = () => Promise.reject(new TypeError("fetch failed"));
    const said = await Promise.all(
      [failing(404), refused].map((fetch) => messageOf(sdk, { fetch })),
    );
    return /(openai|anthropic|googleapis)\.com/.test(said.join());
  },
  async "policy: messages hold no parser detail"(sdk) {
    const body = whole(sdk).replace("Hello", '"Hello');
    return /at position|SyntaxError/.test(
      await messageOf(sdk, { fetch: ok('{"a":""b"}', JSON_TYPE) }) +
        await messageOf(sdk, { stream, fetch: ok(body) }),
    );
  },
  "policy: the preview of a body is bounded": async (sdk) =>
    (await messageOf(sdk, {
      fetch: failing(400, { message: "~".repeat(50_000) }),
    })).length >= 50_000,

  "policy: status 422 is final": (sdk) => retries(sdk, { fetch: failing(422) }),
  "policy: status 425 is retryable": async (sdk) =>
    !await retries(sdk, { fetch: failing(425) }),
  "policy: a connection failure is retryable": async (sdk) => {
    const cause = Object.assign(new Error("Refused"), { code: "ECONNREFUSED" });
    const fetch = () =>
      Promise.reject(new TypeError("fetch failed", { cause }));
    return !await retries(sdk, { fetch });
  },
  "policy: an exhausted quota is final": (sdk) =>
    retries(sdk, { fetch: failing(...bodiesOf(sdk).quota) }),
  "policy: an overload inside a stream is retryable": async (sdk) =>
    !await retries(sdk, { stream, fetch: ok(bodiesOf(sdk).overloaded) }),
  "retries: Retry-After in seconds is honoured": retriesEarly(() => ({
    "retry-after": "20",
  })),
  "retries: Retry-After as a date is honoured": retriesEarly((
    [weekday, ...rest],
  ) => (
    { "retry-after": `${weekday}, ${rest.join(" ")}` }
  )),
  "retries: Retry-After as an RFC 850 date is honoured": retriesEarly(
    ([, day, month, year, time]) => {
      const weekday = new Date(`${day} ${month} ${year}`).toLocaleDateString(
        "en-US",
        { weekday: "long" },
      );
      return {
        "retry-after": `${weekday}, ${day}-${month}-${
          year.slice(2)
        } ${time} GMT`,
      };
    },
  ),
  "retries: Retry-After as an asctime date is honoured": retriesEarly((
    [weekday, day, month, year, time],
  ) => (
    {
      "retry-after": `${weekday} ${month} ${
        day.replace(/^0/, " ")
      } ${time} ${year}`,
    }
  )),
  "retries: retry-after-ms is honoured": retriesEarly(() => ({
    "retry-after-ms": "20000",
    "retry-after": "1",
  })),
  "retries: an invalid Retry-After means the usual back-off": async (sdk) =>
    !await retries(sdk, { fetch: failing(429, {}, { "retry-after": "soon" }) }),

  async "abort: it ends a back-off"(sdk) {
    const late = await Promise.all(
      [false, true].map((stream) =>
        new Promise((resolve) => {
          const caller = new AbortController();
          const fetch: Ask["fetch"] = (input) => {
            setTimeout(() => caller.abort(), 300);
            // Before the shortest back-off of any SDK that ignores the header.
            setTimeout(resolve, 900, true);
            return failing(429, {}, { "retry-after": "20" })(input);
          };
          call(sdk, { stream, fetch, maxRetries: 1, signal: caller.signal })
            .then(() => resolve(false));
        })
      ),
    );
    return late.includes(true);
  },
  "timeout: it ends the wait for a response": (sdk) =>
    missesTimeout(sdk, { fetch: silent }),
  "timeout: it ends the wait for a response, streamed": (sdk) =>
    missesTimeout(sdk, { stream, fetch: silent }),
  "timeout: it covers the body": (sdk) =>
    missesTimeout(sdk, { fetch: open("{", JSON_TYPE) }),
  "timeout: it covers the body, streamed": (sdk) =>
    missesTimeout(sdk, { stream, fetch: open(begun(sdk)) }),
  "policy: keep-alives do not put off a total timeout": (sdk) =>
    outlasts(
      5000,
      call(sdk, {
        stream,
        timeout: 2000,
        fetch: open(begun(sdk), undefined, 100),
      }),
    ),

  "release: the body is released after a malformed event": (sdk) =>
    keepsOpen(sdk, begun(sdk).replace("Hello", '"Hello')),
  "release: the body is released after an error event": (sdk) =>
    keepsOpen(sdk, begun(sdk) + bodiesOf(sdk).overloaded),
  "release: the body is released when the caller leaves the loop": (sdk) =>
    keepsOpen(sdk, begun(sdk), true),
  async "release: no listener is left on the caller's signal"(sdk) {
    const { signal } = new AbortController();
    await call(sdk, { signal, fetch: failing(400) });
    return getEventListeners(signal, "abort").length > 0;
  },
};
