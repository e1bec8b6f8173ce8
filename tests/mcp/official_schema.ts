// Messages drawn from the specification's own schemas, and their verdicts.
import { dereference, format, validate } from "@cfworker/json-schema";
import { sharedPath } from "../support/shared.ts";

const SAMPLES = { uri: "file:///a", "uri-template": "a://b/{c}", byte: "AAAA" };
const STRANGERS = [null, true, -1, 0.5, 7, "", "not valid", [], [1], {}];
format.byte = (text) => text.length % 4 === 0 && /^[\w+/]*=*$/.test(text);

/** One revision's schema, read in place and corrected in memory. */
export function officialSchema(revision) {
  const path = sharedPath(`mcp/schema/${revision}.json`);
  // Where any JSON is meant, the schemas refuse fractions and null.
  const root = JSON.parse(Deno.readTextFileSync(path), (key, value) => {
    if (key === "JSONValue") return {};
    if (key === "resultType") return { const: "complete" };
    return String(value?.type) === "string,integer,boolean"
      ? { type: ["string", "number", "boolean"] }
      : value;
  });
  const definitions = root.$defs ?? root.definitions;
  const inputs = definitions.InputRequiredResult;
  if (inputs) {
    inputs.properties.resultType = { const: "input_required" };
    // In its description only.
    inputs.anyOf = [{ required: ["inputRequests"] }, {
      required: ["requestState"],
    }];
  }
  // Its description demands the id wherever the notification may be sent.
  const cancelled = definitions.CancelledNotificationParams;
  if (cancelled) cancelled.required = ["requestId"];
  const lookup = dereference(root);
  const draft = root.$defs ? "2020-12" : "7";
  const resolve = (schema) =>
    schema.$ref ? resolve(definitions[schema.$ref.split("/").at(-1)]) : schema;

  /** A value that a schema accepts. */
  function draw(given, random) {
    const schema = resolve(given);
    const pick = (list) => list[Math.floor(random() * list.length)];
    if ("const" in schema) return schema.const;
    if (schema.enum) return pick(schema.enum);
    if (schema.anyOf && !schema.type) return draw(pick(schema.anyOf), random);
    if (schema.allOf) {
      return Object.assign({}, ...schema.allOf.map((s) => draw(s, random)));
    }
    const type = pick([schema.type ?? "null"].flat());
    if (type === "array") return [draw(schema.items, random)];
    if (type !== "object") {
      const string = SAMPLES[schema.format] ?? "text";
      return {
        string,
        number: 0.5,
        integer: 1,
        boolean: true,
        null: null,
      }[type];
    }
    const fields = Object.entries(schema.properties ?? {})
      .filter(([key]) => schema.required?.includes(key) || random() < 0.85);
    const rest = schema.additionalProperties;
    if (Object.keys(rest ?? {}).length > 0) fields.push(["any", rest]);
    return Object.fromEntries(fields.map(([k, s]) => [k, draw(s, random)]));
  }

  return {
    has: (name) => name in definitions,
    draw: (name, random) => draw(definitions[name], random),
    accepts: (name, value) =>
      validate(value, definitions[name], draft, lookup).valid,
    /** The definitions in a union such as `ClientRequest`, by method. */
    methodsOf(union) {
      const { anyOf, properties } = definitions[union] ?? { anyOf: [] };
      const names = properties
        ? [union]
        : anyOf.map((s) => s.$ref.split("/").at(-1));
      return new Map(
        names.map((name) => [definitions[name].properties.method.const, name]),
      );
    },
  };
}

/** For each place in a value, a copy without it and copies with strangers there. */
export function* mutations(value, random) {
  if (typeof value !== "object" || value === null) return;
  for (const [key, child] of Object.entries(value)) {
    const put = (item) =>
      Array.isArray(value) ? value.with(+key, item) : { ...value, [key]: item };
    if (!Array.isArray(value)) {
      const { [key]: _, ...without } = value;
      yield without;
    }
    for (const stranger of STRANGERS) if (random() < 0.3) yield put(stranger);
    for (const mutant of mutations(child, random)) yield put(mutant);
  }
}
