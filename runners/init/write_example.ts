import { type RunnerName, RUNNERS } from "./runners.ts";

/** How the example is written. */
export interface ExampleStyle {
  /** The set-up file as the example imports it, unless the runner loads it. */
  setUp?: string;
  /** Whether it uses `require`. */
  commonJs: boolean;
}

/** The source of a first test, which needs no SDK. */
export function writeExample(
  runner: RunnerName,
  { setUp, commonJs }: ExampleStyle,
): string {
  const { globals } = RUNNERS[runner];
  const load = (from: string, names?: string) =>
    commonJs
      ? `${names ? `const ${names} = ` : ""}require(${JSON.stringify(from)});`
      : `import ${names ? `${names} from ` : ""}${JSON.stringify(from)};`;
  const imports = globals
    ? [...setUp ? [load(setUp)] : [], load(globals, "{ expect, test }")]
    : [load(setUp!, "{ test }"), load("node:assert/strict", "assert")];
  const equal = (actual: string, expected: string) =>
    globals
      ? `expect(${actual}).toBe(${expected});`
      : `assert.equal(${actual}, ${expected});`;
  return `${imports.join("\n")}
${load(`@rehearse/kit/${runner}`, "{ useFakeModel }")}

// Stands for your agent. Any SDK or HTTP client works, with a made-up key.
async function greet() {
  const response = await fetch("https://api.openai.com/v1/chat/completions", {
    method: "POST",
    headers: {
      authorization: "Bearer unused",
      "content-type": "application/json",
    },
    body: JSON.stringify({
      model: "gpt-5",
      messages: [{ role: "user", content: "Say hello" }],
    }),
  });
  return JSON.parse(await response.text()).choices[0].message.content;
}

test("the agent greets, with no model, key or network", async () => {
  const model = useFakeModel(["Hello!"]);
  ${equal("await greet()", '"Hello!"')}
  ${equal("model.requests.length", "1")}
});
`;
}
