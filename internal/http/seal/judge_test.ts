// These ask for verdicts and send nothing, as a real Ollama may be listening.
import assert from "node:assert/strict";
import { fakeModel } from "../../../fakes/mod.ts";
import { PROTOCOLS } from "../../../protocols/protocols.ts";
import { withVariableReplaced } from "../../runtime/environment.ts";
import { judge } from "./judge.ts";
import { sealProcess } from "./seal.ts";
import { sealState } from "./state.ts";

const { port } = PROTOCOLS.find(({ name }) => name === "ollama").localServer;
const host = `localhost:${port}`;
const verdict = (to = `${host}/api/chat`, method = "POST") =>
  judge({ method, url: new URL(`http://${to}`) });

Deno.test("only a sealed process refuses a call to Ollama's port", async () => {
  {
    await using _ = fakeModel([]);
    assert.equal(verdict(), undefined);
  }
  sealProcess();
  assert.match(verdict().remedy, new RegExp(`REHEARSE_IGNORE_HOSTS=${host}$`));
  assert.equal(verdict(`127.0.0.1:${port}/v1/chat/completions`).type, "refuse");
  assert.equal(verdict(`${host}/api/tags`, "GET"), undefined);
  assert.equal(verdict("localhost:4010/v1/chat/completions"), undefined);
});

Deno.test("Ollama's port is let through if it is named, or is the process's own", async () => {
  sealProcess();
  assert.equal(
    await withVariableReplaced("REHEARSE_IGNORE_HOSTS", host, verdict),
    undefined,
  );
  {
    await using _ = fakeModel([], { ignoreHosts: [host] });
    assert.equal(verdict(), undefined);
  }
  sealState().nativePorts.add(Number(port));
  assert.equal(verdict(), undefined);
});
