import assert from "node:assert/strict";
import { Redactor } from "./redactor.ts";

Deno.test("a text that was found clean is masked once its secret is known", () => {
  const redactor = new Redactor();
  const url = "https://example.com/madeUp0123456789value";
  assert.equal(redactor.url(url), url);
  redactor.learnHeaders({ "x-api-key": ["madeUp0123456789value"] });
  assert.equal(redactor.url(url), "https://example.com/[FILTERED]");
  assert.equal(redactor.text(url), "https://example.com/[FILTERED]");
});
