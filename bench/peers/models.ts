/** The contenders that play a model. Each streams `deltas`, unless that is 0. */
import {
  bareServer,
  completion,
  DELTA,
  type Endpoint,
  globalFetch,
  JSON_HEADERS,
  load,
  PATH,
  PROSE,
  sendCompletion,
} from "./traffic.ts";

/** In process, the host picks the dialect. No request leaves the process. */
const OPENAI_URL = `https://api.openai.com${PATH}`;

function textOf(deltas: number): string {
  return DELTA.repeat(deltas) || PROSE;
}

function events(length: number): string[] {
  const payloads = Array.from({ length }, () =>
    JSON.stringify({
      id: "chatcmpl-00000000000000000000000000000",
      object: "chat.completion.chunk",
      created: 1767225600,
      model: "gpt-4o",
      choices: [{ index: 0, delta: { content: DELTA }, finish_reason: null }],
    }));
  return [...payloads, "[DONE]"].map((data) => `data: ${data}\n\n`);
}

function bare(deltas: number, toWrites: (events: string[]) => string[]) {
  return bareServer(
    deltas === 0 ? sendCompletion : (_, response) => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      for (const text of toWrites(events(deltas))) response.write(text);
      response.end();
    },
  );
}

async function rehearse(deltas: number) {
  const { fakeModel } = await load("@rehearse/kit/fakes");
  return fakeModel([{ text: textOf(deltas), repeat: true }]);
}

export const MODELS: Record<
  string,
  (deltas: number) => Endpoint | Promise<Endpoint>
> = {
  floor: () => ({
    url: OPENAI_URL,
    fetch(_, { body }) {
      const text = JSON.stringify(completion(JSON.parse(body as string).seed));
      return Promise.resolve(new Response(text, { headers: JSON_HEADERS }));
    },
    close() {},
  }),

  "node:http": (deltas) => bare(deltas, (all) => all),

  "node:http, one write": (deltas) => bare(deltas, (all) => [all.join("")]),

  async Rehearse(deltas) {
    const { fetch, close } = await rehearse(deltas);
    return { url: OPENAI_URL, fetch, close };
  },

  async "Rehearse on loopback"(deltas) {
    const { listen, close } = await rehearse(deltas);
    return { url: (await listen()).url + PATH, fetch: globalFetch, close };
  },

  async aimock(deltas) {
    const { LLMock } = await load("@copilotkit/aimock");
    const options = { host: "127.0.0.1", port: 0, chunkSize: DELTA.length };
    const mock = new LLMock(options);
    mock.onMessage("fox", { content: textOf(deltas) });
    const url = await mock.start() + PATH;
    return { url, fetch: globalFetch, close: () => mock.stop() };
  },
};
