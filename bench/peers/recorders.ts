/** The contenders that replay a file. */
import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import {
  completion,
  type Endpoint,
  globalFetch,
  JSON_HEADERS,
  load,
  PATH,
  question,
  replay,
} from "./traffic.ts";

/** A library that has been loaded. */
export interface Recorder {
  /** Opens a recording of requests to `url`. */
  open(file: string, url: string): Endpoint | Promise<Endpoint>;
  /** Makes a recording of so many interactions with the server at `url`. */
  record(file: string, url: string, entries: number): void | Promise<void>;
}

/** For a library that records by itself. */
function recording(
  open: (file: string, url: string, live: boolean) => Promise<Endpoint>,
): Recorder {
  return {
    open: (file, url) => open(file, url, false),
    async record(file, url, entries) {
      const tape = await open(file, url, true);
      let seed = 0;
      // Several at a time, which is only quicker.
      await Promise.all(Array.from({ length: 16 }, async () => {
        while (seed < entries) await replay(tape, seed++);
      }));
      await tape.close();
    },
  };
}

/** For one whose file is a JSON list, which is quicker written than recorded. */
function listing(entry: (seed: number, url: string) => unknown) {
  return (file: string, url: string, length: number): void =>
    writeFileSync(
      file,
      JSON.stringify(Array.from({ length }, (_, seed) => entry(seed, url))),
    );
}

function readTable(file: string): Map<unknown, string> {
  return new Map(JSON.parse(readFileSync(file, "utf8")));
}

function respond(body: string | undefined): Response {
  return new Response(body, { headers: JSON_HEADERS });
}

export const RECORDERS: Record<string, () => Recorder | Promise<Recorder>> = {
  floor: () => ({
    record: listing((seed) => [seed, JSON.stringify(completion(seed))]),
    open(file, url) {
      const table = readTable(file);
      return {
        url,
        fetch: (_, { body }) =>
          Promise.resolve(respond(table.get(JSON.parse(body as string).seed))),
        close() {},
      };
    },
  }),

  async Rehearse() {
    const { openCassette } = await load("@rehearse/kit/cassette");
    return recording(async (file, url, live) => {
      const { fetch, close } = await openCassette(`${file}.yaml`, {
        mode: live ? "all" : "none",
        allowUnplayed: true,
      });
      return { url, fetch, close };
    });
  },

  async SnapshotAgent() {
    const { SnapshotAgent, fetch } = await load("undici");
    return recording((snapshotPath, url, live) => {
      const mode = live ? "record" : "playback";
      const dispatcher = new SnapshotAgent({ mode, snapshotPath });
      return Promise.resolve({
        url,
        fetch: (to, init) => fetch(to, { ...init, dispatcher }),
        close: () => dispatcher.close(),
      });
    });
  },

  // It has no recorder, so it gets its best case: one handler over a table.
  async msw() {
    const { http } = await load("msw");
    const { setupServer } = await load("msw/node");
    return {
      record: listing((seed) =>
        [question(seed), completion(seed)].map((body) => JSON.stringify(body))
      ),
      open(file, url) {
        const table = readTable(file);
        const resolve = async ({ request }: { request: Request }) =>
          respond(table.get(await request.text()));
        const server = setupServer(http.post(url, resolve));
        server.listen({ onUnhandledRequest: "error" });
        return { url, fetch: globalFetch, close: () => server.close() };
      },
    };
  },

  async Polly() {
    const { Polly } = await load("@pollyjs/core");
    for (const plugin of ["adapter-fetch", "persister-fs"]) {
      Polly.register((await load(`@pollyjs/${plugin}`)).default);
    }
    return recording((recordingsDir, url, live) => {
      const polly = new Polly("tape", {
        adapters: ["fetch"],
        persister: "fs",
        persisterOptions: { fs: { recordingsDir } },
        mode: live ? "record" : "replay",
        recordIfMissing: false,
        logLevel: "silent",
      });
      const close = () => polly.stop();
      return Promise.resolve({ url, fetch: globalFetch, close });
    });
  },

  async nock() {
    const { back, cleanAll } = await load("nock");
    return {
      record: listing((seed, url) => ({
        scope: new URL(url).origin,
        method: "POST",
        path: PATH,
        body: question(seed),
        status: 200,
        rawHeaders: JSON_HEADERS,
        response: completion(seed),
      })),
      async open(file, url) {
        back.setMode("lockdown");
        back.fixtures = dirname(file);
        const { nockDone } = await back(basename(file));
        const close = () => [nockDone(), cleanAll()];
        return { url, fetch: globalFetch, close };
      },
    };
  },
};
