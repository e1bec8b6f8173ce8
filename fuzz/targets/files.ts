// The files that users write or keep.
import assert from "node:assert/strict";
import { type Body, contentOf } from "../../cassette/format/body.ts";
import {
  formatCassette,
  parseCassette,
} from "../../cassette/format/cassette_file.ts";
import type { Document } from "../../cassette/format/document.ts";
import { readManifest } from "../../cassette/manifest/read_manifest.ts";
import { readUsage } from "../../cassette/usage/usage_log.ts";
import { fakeModel } from "../../fakes/fake_model.ts";
import { loadScript } from "../../fakes/script/load_script.ts";
import { STEP } from "../../fakes/script/shapes.ts";
import { parsePlan } from "../../tck/process/format/parse_plan.ts";
import { parseExact } from "../../wire/exact_json.ts";
import * as corpus from "./corpus/files.ts";
import { documents, either, texts } from "./engine/mutants.ts";
import { roundTrips } from "./engine/properties.ts";
import { asJson, asJsonLines, asToml, asYaml } from "./engine/renders.ts";
import { type Target, target } from "./engine/target.ts";

/** What a body says. The spacing of JSON is not kept. */
function meaningOf(body: Body): unknown {
  return ("text" in body ? parseExact(body.text) : undefined) ??
    contentOf(body);
}

function withMeanings({ http, grpc, ws, extra }: Document): unknown {
  const plain = <T extends { body: Body }>(message: T) => (
    { ...message, body: meaningOf(message.body) }
  );
  return {
    calls: [...http, ...grpc].map((call) => ({
      ...call,
      request: plain(call.request),
      response: plain(call.response),
      debug: "debug" in call && meaningOf(call.debug),
    })),
    ws: ws.map((socket) => ({ ...socket, frames: socket.frames.map(plain) })),
    extra,
  };
}

const survivesSaving = roundTrips<Document>(
  (document) => parseCassette([...formatCassette(document)].join(""), "a.yaml"),
  withMeanings,
);

export const FILES: Target[] = [
  target({
    name: "cassette/yaml",
    inputs: documents(corpus.CASSETTES, [asYaml, asJson]),
    parse: (text) => parseCassette(text, "a.yaml"),
    refusal: /^Cannot read cassette "a.yaml"/,
    properties: [survivesSaving],
  }),
  target({
    name: "cassette/toml",
    inputs: either(
      documents(corpus.TOML_CASSETTES, [asToml]),
      texts(corpus.TOML_TEXTS),
    ),
    parse: (text) => parseCassette(text, "a.toml"),
    refusal: /^Cannot read cassette "a.toml"/,
    properties: [survivesSaving],
  }),
  target({
    name: "script",
    inputs: documents(corpus.SCRIPTS, [asYaml, asJson], { items: STEP }),
    parse: (text, save) => loadScript(save("script.yaml", text)),
    refusal: /^Cannot (?:read|load) script ".*script.yaml"/,
    properties: [(script) => fakeModel(script)],
  }),
  target({
    name: "manifest",
    inputs: documents(corpus.MANIFESTS, [asYaml, asJson]),
    parse: (text, save) => readManifest(save("manifest.yaml", text)),
    refusal: /^Cannot read manifest ".*manifest.yaml"/,
    properties: [({ entries }) => {
      for (const { id, provider, model, scenario, path } of entries) {
        for (const name of [id, provider, model, scenario, path]) {
          assert.equal(typeof name, "string");
        }
      }
    }],
  }),
  target({
    name: "usage-log",
    inputs: documents(corpus.USAGE_LOGS, [asJsonLines]),
    parse: (text, save) => readUsage([save("usage.jsonl", text)]),
    // No line is lost: each is an entry, or is reported as damaged.
    properties: [({ uses, damaged }, text) =>
      assert.equal(
        [...uses.values()].flat().length + damaged.length,
        text.split("\n").filter((line) => line.trim() !== "").length,
      )],
  }),
  target({
    name: "ci",
    inputs: texts(corpus.CI_FILES),
    parse: (text) => parsePlan(text, "a.ci", []),
    refusal: /^a\.ci:\d+: /,
  }),
];
