// The HTTP that a suite's server and an MCP server are sent.
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { fakeMcpServer } from "../../mcp/fake/fake_server.ts";
import type { McpScript } from "../../mcp/fake/script.ts";
import { HttpEndpoint } from "../../mcp/rpc/http_endpoint.ts";
import { rawServer } from "../../mcp/rpc/raw_server.ts";
import { toText } from "../../internal/base/bytes.ts";
import { toData } from "../../internal/base/exact_json.ts";
import {
  cancelBody,
  type HttpRequest,
  type HttpResponse,
} from "../../internal/http/handler.ts";
import { Suite, suiteService } from "../../serve/internal.ts";
import { SERVER_SCRIPT, SESSIONS } from "./corpus/mcp.ts";
import {
  damageText,
  damageTree,
  documents,
  mutants,
} from "./engine/mutants.ts";
import { graftsOf } from "./engine/mutate_tree.ts";
import { assertNoCrashIn, framesOf, settle } from "./engine/properties.ts";
import { asJson, asJsonLines } from "./engine/renders.ts";
import { type Target, target } from "./engine/target.ts";

/** A request as a listener would hand it over. It is never sent. */
function toRequest(method: string, path: string, body = ""): HttpRequest {
  return {
    method,
    url: new URL(`http://localhost/${path}`),
    headers: new Headers({ "content-type": "application/json", accept: "*/*" }),
    body,
    via: "listener",
    redirect: "manual",
  };
}

const textOf = ({ body }: HttpResponse) => new Response(body).text();

const STARTS = [
  { file: "script", options: { chunking: { seed: 1 }, contextWindow: 9000 } },
  {
    file: "tape.yaml",
    options: {
      match: { ignorePaths: ["a.b"], ids: [{ pattern: "c+" }] },
      variables: { PORT: [1], T: { pattern: "(\\d+) ms", paired: false } },
    },
  },
].map(toData);
const grafts = graftsOf(STARTS);
const UNHEARD = { onTurn() {}, onExchange() {}, onVerdict() {}, onStray() {} };

export const SERVERS: Target[] = [
  target({
    name: "suite",
    inputs: mutants(STARTS, (start, [edit, ...edits]) => ({
      name: damageText("a%20b/c", edit ? [edit] : []),
      body: damageTree(start, edits, { render: asJson, grafts }),
    })),
    async parse({ name, body }, save) {
      save("tape.yaml", "interactions: []");
      const suite = new Suite(dirname(save("script.yaml", "[]")), {}, UNHEARD);
      const { handler } = suiteService(suite);
      const statuses: number[] = [];
      for (
        const request of [
          toRequest("PUT", `_rehearse/tests/${name}`, body),
          toRequest("GET", `t/${name}/`),
          toRequest("DELETE", `_rehearse/tests/${name}`),
        ]
      ) {
        const response = await handler(request);
        assertNoCrashIn(await textOf(response));
        statuses.push(response.status);
      }
      await suite.close();
      return statuses[0] === 200 ? statuses : undefined;
    },
    properties: [(statuses) => assert.ok(statuses.every((s) => s < 500))],
  }),
  target({
    name: "mcp/http-sse",
    inputs: documents(
      SESSIONS.map((frames) =>
        frames.filter((frame) =>
          /^(?!.*"(?:result|error|progress)":)/.test(JSON.stringify(frame))
        )
      ),
      [asJsonLines],
    ),
    async parse(session) {
      const server = fakeMcpServer(SERVER_SCRIPT as McpScript);
      const endpoint = new HttpEndpoint(rawServer(server));
      const opened = await endpoint.answer(toRequest("GET", "sse"));
      const events = new Response(opened.body).body!.getReader();
      const [, path] = /data: \/(.*)/.exec(
        toText((await events.read()).value!),
      )!;
      const statuses: number[] = [];
      for (const frame of framesOf(session)) {
        const response = await endpoint.answer(toRequest("POST", path, frame));
        statuses.push(response.status);
        await cancelBody(response);
        await settle();
      }
      await endpoint.close();
      for (let next; (next = (await events.read()).value);) {
        assertNoCrashIn(toText(next));
      }
      await server.close().catch(({ message }) => assertNoCrashIn(message));
      return statuses.every((status) => status === 202) ? statuses : undefined;
    },
  }),
];
