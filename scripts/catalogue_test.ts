import assert from "node:assert/strict";
import { calcPrice } from "@pydantic/genai-prices";
import { project } from "../tests/support/manifest_project.ts";
import { CATALOGUE_SOURCE, checkCatalogue } from "./catalogue.ts";
import { readCatalogue } from "./catalogue/read_catalogue.ts";

Deno.test("the catalogue and its tables are as their sources say", () =>
  checkCatalogue());

Deno.test("the price data agrees with each alias", () => {
  const models = readCatalogue(CATALOGUE_SOURCE).filter((m) => m.aliases);
  assert.ok(models.length > 0);
  for (const { provider: providerId, id, aliases } of models) {
    for (const alias of aliases.value) {
      const price = calcPrice({ input_tokens: 1 }, alias, { providerId });
      assert.equal(price?.model.id, id);
    }
  }
});

Deno.test("the catalogue has a fixed order, and no stray or unsourced fact", () => {
  using folder = project();
  const read = (...models) =>
    readCatalogue(folder.write(
      "models.yaml",
      `sources: {s: Docs}\nmodels:\n${
        models.map((fields) => `- {provider: p, ${fields}}\n`).join("")
      }`,
    ));
  assert.equal(
    JSON.stringify(read("id: b", "tools: [true, s], id: a")),
    '[{"provider":"p","id":"a","tools":{"value":true,"source":"Docs"}},' +
      '{"provider":"p","id":"b"}]',
  );
  assert.throws(() => read("id: a, colour: 1"), /line 3: .*colour/);
  assert.throws(() => read("id: a, tools: true"), /models\.0\.tools/);
  assert.throws(() => read("id: a, tools: [true, t]"), /models\.0\.tools\.1/);
  assert.throws(() => read("id: a", "id: b, aliases: [[a], s]"), /used twice/);
});
