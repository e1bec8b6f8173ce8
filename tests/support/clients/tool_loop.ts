/**
 * One agent, for every SDK.
 *
 * A client is `{ ask(history, stream), close?() }`. `ask` sends the question
 * and the rounds so far, each `{ message, calls }` with a `result` on every
 * call. It resolves to `{ text, calls, message }`, where a call is
 * `{ id, name, input }` and `message` is the reply as the SDK takes it back.
 */

export const QUESTION = "What is the weather?";

export const WEATHER = {
  name: "weather",
  description: "Gives a city's temperature",
  parameters: {
    type: "object",
    properties: { city: { type: "string" } },
    required: ["city"],
    additionalProperties: false,
  },
};

/** Asks until the model calls no tool. Resolves to its text and the inputs. */
export async function runToolLoop(client, { stream = false } = {}) {
  const history = [];
  const inputs = [];
  try {
    while (true) {
      const { text, calls, message } = await client.ask(history, stream);
      if (calls.length === 0) return { text, inputs };
      inputs.push(...calls.map(({ input }) => input));
      history.push({
        message,
        calls: calls.map((call) => ({
          ...call,
          result: { ...call.input, celsius: 31 },
        })),
      });
    }
  } finally {
    client.close?.();
  }
}
