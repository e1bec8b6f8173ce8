import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import {
  decodeTranscript,
  encodeTranscript,
  type Transcript,
} from "../../mcp/transcript/format.ts";
import { challengeParameter } from "../../mcp/auth/syntax.ts";
import { fakeMcpServer } from "../../mcp/fake/fake_server.ts";
import { loadMcpScript } from "../../mcp/fake/load_script.ts";
import type { McpScript } from "../../mcp/fake/script.ts";
import { matchTemplate } from "../../mcp/fake/uri_template.ts";
import { findHeaderMismatch, mirrorHeaders } from "../../mcp/rpc/headers.ts";
import { isRequest, parseFrame } from "../../mcp/rpc/message.ts";
import { rawServer } from "../../mcp/rpc/raw_server.ts";
import { readFrame } from "../../mcp/transcript/messages.ts";
import { loadTranscript } from "../../mcp/transcript/transcript_file.ts";
import { mcpValidator } from "../../mcp/validate/validator.ts";
import { asObject } from "../../internal/base/json.ts";
import { parseYaml } from "../../internal/base/yaml/parse_yaml.ts";
import * as corpus from "./corpus/mcp.ts";
import { documents, texts } from "./engine/mutants.ts";
import {
  assertNoCrashIn,
  framesOf,
  roundTrips,
  settle,
} from "./engine/properties.ts";
import { asJson, asJsonLines, asYaml } from "./engine/renders.ts";
import { type Target, target } from "./engine/target.ts";

const SESSIONS = documents(corpus.SESSIONS, [asJsonLines]);

function senderOf(frame: string): "client" | "server" {
  return /"(?:result|error|progress)":/.test(frame) ? "server" : "client";
}

/** What a fake server says to the client's frames, and then on closing. */
async function serve(session: string, script: McpScript): Promise<string[]> {
  const server = fakeMcpServer({ ...script, auth: false });
  const said: string[] = [];
  const client = { send: (frame: string) => said.push(frame), close() {} };
  const peer = rawServer(server)(client, "stdio");
  for (const frame of framesOf(session)) {
    if (senderOf(frame) === "server") continue;
    peer.send(frame);
    await settle();
  }
  await server.close().catch(({ message }) => assertNoCrashIn(message));
  return said;
}

/** What each interaction says, less the text that it was read from. */
function spelledOut({ interactions, ...rest }: Transcript): Transcript {
  return {
    ...rest,
    protocolVersion: rest.protocolVersion ?? "unknown",
    server: rest.server ?? "unknown",
    revision: rest.revision ?? "unknown",
    inventory: rest.inventory ?? false,
    awaitsSession: rest.awaitsSession ?? false,
    interactions: interactions.map((each) => ({ ...each, stored: undefined })),
  };
}

export const MCP: Target[] = [
  target({
    name: "mcp/json-rpc",
    inputs: SESSIONS,
    async parse(session) {
      const validator = await mcpValidator();
      const violations = framesOf(session).flatMap((frame) => {
        readFrame(frame);
        return validator.check(senderOf(frame), frame);
      });
      for (const { message } of violations) assertNoCrashIn(message);
      return violations.length === 0 ? session : undefined;
    },
  }),
  target({
    name: "mcp/server",
    inputs: SESSIONS,
    parse: (session) => serve(session, corpus.SERVER_SCRIPT as McpScript),
    properties: [(said) => {
      for (const frame of said) {
        assertNoCrashIn(frame);
        assert.ok(parseFrame(frame), `It sent ${frame}`);
      }
    }],
  }),
  target({
    name: "mcp/headers",
    inputs: documents([corpus.MIRRORED_CALL], [asJson]),
    parse(text) {
      const { message, schema } = asObject(parseFrame(text));
      if (!isRequest(message)) return undefined;
      return { message, schema, headers: mirrorHeaders(message, schema) };
    },
    properties: [({ message, schema, headers }, text) => {
      // UTF-8, and so a header, cannot hold half of a surrogate pair.
      if (/\\ud[89a-f]|\p{Cs}/iu.test(text)) return;
      const sent = new Headers(headers);
      assert.equal(findHeaderMismatch(sent, message, schema), undefined);
    }],
  }),
  target({
    name: "mcp/script",
    inputs: documents(corpus.MCP_SCRIPTS, [asYaml, asJson]),
    parse: (text, save) => loadMcpScript(save("mcp.yaml", text)),
    refusal: /^Cannot read MCP script ".*mcp.yaml"/,
    properties: [async (script, { length }) => {
      const session = SESSIONS.corpus[length % SESSIONS.corpus.length];
      (await serve(session, script)).forEach(assertNoCrashIn);
    }],
  }),
  target({
    name: "mcp/transcript",
    inputs: documents(corpus.TRANSCRIPTS, [asYaml, asJson]),
    parse: (text, save) => loadTranscript(save("transcript.yaml", text)),
    refusal: /^Cannot read transcript ".*transcript.yaml"/,
    properties: [roundTrips((transcript) => {
      const text = asYaml(encodeTranscript(spelledOut(transcript)));
      return decodeTranscript(parseYaml(text));
    }, spelledOut)],
  }),
  target({
    name: "mcp/challenge",
    inputs: texts([
      'Bearer realm="a \\"b\\"", error=insufficient_scope, scope="read write"',
      'Basic realm="scope=no", Bearer scope = read,resource_metadata="http://a/b"',
    ]),
    parse: (text) =>
      challengeParameter({ headers: { get: () => text } as never }, "scope"),
  }),
  target({
    name: "mcp/oauth",
    inputs: texts([
      'register\n{"redirect_uris":["http://127.0.0.1/a"],"grant_types":["refresh_token"],"token_endpoint_auth_method":"none"}',
      "authorize?client_id=a&redirect_uri=x://y&response_type=code&code_challenge=c&code_challenge_method=S256&resource=http://a/mcp&scope=s&state=t",
      "token\ngrant_type=client_credentials&client_id=a&client_secret=b&resource=http://a/mcp&scope=s",
      "token\ngrant_type=refresh_token&refresh_token=r&code=c\na:b",
    ]),
    async parse(text) {
      const [path, body, login] = text.split("\n");
      const clients = [{ clientId: "a", clientSecret: "b" }];
      await using server = fakeMcpServer({
        auth: { clients },
        allowRefusals: true,
      });
      const type = path === "register" ? "json" : "x-www-form-urlencoded";
      const response = await server.fetch(`http://a/oauth/${path}`, {
        method: body ? "POST" : "GET",
        body: body || undefined,
        headers: {
          "content-type": `application/${type}`,
          ...login &&
            { authorization: `Basic ${Buffer.from(login).toString("base64")}` },
        },
      });
      return await response.text();
    },
    properties: [(answer) => assertNoCrashIn(answer)],
  }),
  target({
    name: "mcp/uri-template",
    inputs: texts([
      "file:///{+path}{?a,b}{&c}\nfile:///x/y%20z?a=1&c=2",
      "db://{table}{/id*}{.ext}{;v:3}{#part}\ndb://t/1/2.json;v=1#top",
    ]),
    parse(lines) {
      const [template, uri = ""] = lines.split("\n");
      return matchTemplate(template, uri);
    },
  }),
];
