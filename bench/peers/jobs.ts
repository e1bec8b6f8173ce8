/** The kinds of work that are timed. Each checks every answer that it gets. */
import { MODELS } from "./models.ts";
import { RECORDERS } from "./recorders.ts";
import {
  DELTA,
  type Endpoint,
  PROSE,
  question,
  replay,
  send,
} from "./traffic.ts";

/** Who is to work, on how much, and where the recordings are. */
export interface Setting {
  contender: string;
  size: number;
  /** The recording of `size` interactions. */
  file: string;
  /** The server that was recorded. */
  url: string;
}

/** Work that is ready to be done over and over. */
export interface Job {
  /** Runs before each operation, untimed. */
  prepare?(): Promise<void> | undefined;
  /** One operation. It calls `fullest` where it holds the most memory. */
  run(fullest?: () => void): Promise<void>;
  close?(): unknown;
}

async function complete(model: Endpoint, body: object): Promise<void> {
  const { choices } = await (await send(model, body)).json();
  if (choices?.[0].message.content !== PROSE) throw new Error("Wrong reply");
}

async function stream(
  model: Endpoint,
  deltas: number,
  fullest?: () => void,
): Promise<void> {
  const response = await send(model, { ...question(0), stream: true });
  fullest?.();
  const count = (await response.text()).split(`"${DELTA}"`).length - 1;
  if (count !== deltas) throw new Error(`Got ${count} of ${deltas} deltas`);
}

export const JOBS = {
  async record({ contender, size, file, url }: Setting): Promise<Job> {
    const { record } = await RECORDERS[contender]();
    return { run: async () => await record(file, url, size) };
  },

  /** One request. Each entry is played once, and then the file is reopened. */
  async replay({ contender, size, file, url }: Setting): Promise<Job> {
    const { open } = await RECORDERS[contender]();
    let tape: Endpoint | undefined;
    let played = size;
    const reopen = async () => {
      await tape?.close();
      // Some read their file only at the first request.
      await replay(tape = await open(file, url), 0);
      played = 1;
    };
    return {
      prepare: () => played === size ? reopen() : undefined,
      // A prime stride visits every entry, and favours neither end.
      run: () => replay(tape!, played++ * 7919 % size),
      close: () => tape?.close(),
    };
  },

  /** A whole test: open, replay everything, close. */
  async test({ contender, size, file, url }: Setting): Promise<Job> {
    const { open } = await RECORDERS[contender]();
    return {
      async run(fullest) {
        const tape = await open(file, url);
        for (let seed = 0; seed < size; seed++) await replay(tape, seed);
        fullest?.();
        await tape.close();
      },
    };
  },

  async complete({ contender }: Setting): Promise<Job> {
    const model = await MODELS[contender](0);
    let seed = 0;
    return { run: () => complete(model, question(seed++)), close: model.close };
  },

  async stream({ contender, size }: Setting): Promise<Job> {
    const model = await MODELS[contender](size);
    return { run: () => stream(model, size), close: model.close };
  },

  /** A new model, one stream, close. */
  deltas: ({ contender, size }: Setting): Job => ({
    async run(fullest) {
      const model = await MODELS[contender](size);
      await stream(model, size, fullest);
      await model.close();
    },
  }),

  /** A new model, one request with a long history, close. */
  history({ contender, size }: Setting): Job {
    const messages = Array.from({ length: size }, (_, i) => ({
      role: i === 0 ? "system" : i % 2 === 1 ? "user" : "assistant",
      content: `${PROSE.slice(0, 100)}${i}`,
    }));
    const ask = async (body: object, fullest?: () => void) => {
      const model = await MODELS[contender](0);
      await complete(model, body);
      fullest?.();
      await model.close();
    };
    return {
      // The rules remember their last request, which would hide the next one's weight.
      prepare: () => ask(question(0)),
      run: (fullest) => ask({ model: "gpt-4o", messages }, fullest),
    };
  },
};
