// The events that a client sends on a model's WebSockets.
import assert from "node:assert/strict";
import { OpenModel } from "../../fakes/model.ts";
import { isObject, tryParseJson } from "../../internal/base/json.ts";
import { SOCKET_SESSIONS } from "./corpus/sockets.ts";
import { documents } from "./engine/mutants.ts";
import { assertNoCrashIn, framesOf, settle } from "./engine/properties.ts";
import { asJsonLines } from "./engine/renders.ts";
import { type Target, target } from "./engine/target.ts";

/** What a fake says to a session's events, unless it refuses one. */
async function converse(
  path: string,
  session: string,
): Promise<string[] | undefined> {
  const model = new OpenModel([{ text: "Warm", repeat: true }], {});
  const socket = model.sockets.connect(
    new URL(`wss://api.openai.com/v1/${path}?model=gpt-realtime`),
    [{ headers: { authorization: "Bearer unused" } }],
    "fetch",
  );
  const said: string[] = [];
  socket.addEventListener("message", ({ data }) => said.push(data));
  await new Promise((resolve) => socket.onopen = resolve);
  for (const event of framesOf(session.trimEnd())) {
    socket.send(event);
    await settle();
  }
  await model.close().catch(({ message }) => assertNoCrashIn(message));
  for (const message of said) {
    assertNoCrashIn(message);
    assert.ok(isObject(tryParseJson(message)), `It sent ${message}`);
  }
  const problems = model.provider.requests.flatMap((r) => r.problem ?? []);
  assert.doesNotMatch(problems.join(), /could not be answered/);
  return problems.length === 0 ? said : undefined;
}

export const SOCKETS: Target[] = Object.entries(SOCKET_SESSIONS).map((
  [path, sessions],
) =>
  target({
    name: `socket/${path}`,
    inputs: documents(sessions, [asJsonLines]),
    parse: (session) => converse(path, session),
  })
);
