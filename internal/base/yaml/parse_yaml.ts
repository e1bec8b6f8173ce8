import {
  binaryTag,
  constructFromEvents,
  CORE_SCHEMA,
  defineMappingTag,
  defineScalarTag,
  defineSequenceTag,
  type Event,
  EVENT_ID,
  floatCoreTag,
  intCoreTag,
  mergeTag,
  NOT_RESOLVED,
  parseEvents,
  type ScalarTagDefinition,
  seqTag,
  strTag,
  YAMLException,
} from "js-yaml";
import { toText } from "../bytes.ts";
import {
  type Data,
  exactNumber,
  isContainer,
  JSON_NUMBER,
  Numeral,
} from "../exact_json.ts";
import { MAX_DEPTH } from "../json.ts";
import { printable } from "../printable.ts";
import { allowClosingBrackets } from "./closing_brackets.ts";
import { setLargeBlocksAside } from "./large_blocks.ts";
import { readOwnYaml } from "./read_own_yaml.ts";

/** Room for the deepest JSON body inside the structure that holds it. */
const MAX_YAML_DEPTH = MAX_DEPTH + 16;
/** What aliases may add to a file, in characters, beside ten times its size. */
const ALIAS_ALLOWANCE = 16 * 2 ** 20;
/** What one value counts for in that budget, beyond its text. */
const VALUE_WEIGHT = 16;

/** Where and why text could not be parsed. It never quotes the text. */
export class ParseError extends SyntaxError {
  /** Counted from 1. */
  readonly line: number | undefined;

  constructor(reason: string, line?: number) {
    super(reason);
    this.line = line;
  }
}

/** Only a writer would ask which values a tag is for. */
const { identify } = mergeTag;

function keepingDigits(tag: ScalarTagDefinition<number>): ScalarTagDefinition {
  return defineScalarTag<unknown>(tag.tagName, {
    implicit: true,
    implicitFirstChars: tag.implicitFirstChars,
    identify,
    resolve(source, explicit, name) {
      if (JSON_NUMBER.test(source)) return exactNumber(source);
      // No writer spells a number `09`, but Python's leaves that string bare.
      if (/^0\d/.test(source)) return NOT_RESOLVED;
      return tag.resolve(source, explicit, name);
    },
  });
}

const keyText = (key: unknown): string =>
  key instanceof Numeral
    ? key.text
    : key instanceof Uint8Array
    ? toText(key)
    : String(key);

type Pairs = Map<string, unknown>;

const MAPPING = {
  create: (): Pairs => new Map(),
  addPair(map: Pairs, key: unknown, value: unknown): string {
    if (isContainer(key)) return "a key must be text";
    map.set(keyText(key), value);
    return "";
  },
  has: (map: Pairs, key: unknown) => map.has(keyText(key)),
  keys: (map: Pairs) => map.keys(),
  get: (map: Pairs, key: unknown) => map.get(keyText(key)),
  identify,
};

const SCHEMA = CORE_SCHEMA.withTags(
  binaryTag,
  mergeTag,
  keepingDigits(intCoreTag),
  keepingDigits(floatCoreTag),
  defineMappingTag("tag:yaml.org,2002:map", MAPPING),
  // vcrpy has written these for plain strings and lists.
  { ...strTag, tagName: "tag:yaml.org,2002:python/unicode" },
  { ...strTag, tagName: "tag:yaml.org,2002:python/str" },
  { ...seqTag, tagName: "tag:yaml.org,2002:python/tuple" },
  // Ruby's name for bytes.
  { ...binaryTag, tagName: "!binary" },
  // A file that botocore sent, whose state begins with its bytes.
  defineMappingTag<Pairs, Pairs>(
    "tag:yaml.org,2002:python/object/new:_io.BytesIO",
    {
      ...MAPPING,
      finalize: (map) => ([map.get("state")].flat()[0] ?? null) as Pairs,
    },
  ),
  // aiohttp's header names, each a list of its one text.
  ...["new", "apply"].map((how) =>
    defineSequenceTag<unknown[], string>(
      `tag:yaml.org,2002:python/object/${how}:multidict._multidict.istr`,
      {
        create: () => [],
        addItem: (items, item) => void items.push(item),
        finalize: ([text]) => keyText(text),
        identify,
      },
    )
  ),
);

/** The events of a YAML text. */
export function yamlEvents(text: string): Event[] {
  return allowClosingBrackets(
    text,
    (text) => parseEvents(text, { maxDepth: MAX_YAML_DEPTH }),
  );
}

/**
 * Parses one YAML 1.2 document, which JSON is too; `null` if it is empty.
 *
 * @throws {ParseError} If it is broken, too deep, or an alias bomb.
 */
export function parseYaml(text: string): Data {
  return readOwnYaml(text) ?? parseAnyYaml(text);
}

/** The same with js-yaml alone, which `readOwnYaml` has to agree with. */
export function parseAnyYaml(text: string): Data {
  try {
    const events = yamlEvents(text);
    if (events.some(({ type }) => type === EVENT_ID.ALIAS)) {
      checkAliases(text, events);
    }
    const restore = setLargeBlocksAside(text, events);
    const documents = constructFromEvents(events, {
      source: text,
      schema: SCHEMA,
      maxAliases: -1,
    }).filter((document) => document !== null);
    if (documents.length > 1) {
      throw new ParseError("expected one YAML document, found several");
    }
    return restore((documents[0] ?? null) as Data);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    // Its message and mark quote the file, which may hold a secret.
    const line = error.mark && error.mark.line + 1;
    throw new ParseError(printable(error.reason.slice(0, 200)), line);
  }
}

interface Extent {
  weight: number;
  depth: number;
  open: boolean;
}

/** Measures what the aliases stand for, without expanding any. */
function checkAliases(text: string, events: readonly Event[]): void {
  const anchors = new Map<string, Extent>();
  const parents: Extent[] = [];
  let budget = ALIAS_ALLOWANCE + 10 * text.length;
  for (const event of events) {
    let node: Extent = { weight: VALUE_WEIGHT, depth: 0, open: true };
    if (event.type === EVENT_ID.ALIAS) {
      const refuse = (reason: string) =>
        YAMLException.throwAt(text, event.anchorStart, reason);
      const name = text.slice(event.anchorStart, event.anchorEnd);
      node = anchors.get(name) ?? refuse("an alias has no anchor");
      if (node.open) refuse("an alias refers to a value that contains it");
      if ((budget -= node.weight) < 0) {
        refuse("aliases expand to over 16 MiB and ten times the file's size");
      }
      if (parents.length + node.depth > MAX_YAML_DEPTH) {
        refuse(`aliases nest more than ${MAX_YAML_DEPTH} deep`);
      }
    } else if (event.type === EVENT_ID.POP) node = parents.pop()!;
    else {
      if (event.type !== EVENT_ID.DOCUMENT && event.anchorStart >= 0) {
        anchors.set(text.slice(event.anchorStart, event.anchorEnd), node);
      }
      if (event.type !== EVENT_ID.SCALAR) {
        parents.push(node);
        continue;
      }
      node.weight += event.valueEnd - event.valueStart;
    }
    node.open = false;
    const parent = parents.at(-1);
    if (parent === undefined) continue;
    parent.weight += node.weight;
    parent.depth = Math.max(parent.depth, node.depth + 1);
  }
}
