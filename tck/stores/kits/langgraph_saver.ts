import { AWKWARD } from "../models/common.ts";
import {
  type PlainSaver,
  type Saved,
  saverModel,
} from "../models/langgraph_saver.ts";
import { eight, type Kit, SIMILAR_IDS } from "../skeleton/store_contract.ts";

/** Ids sort as time does, like LangGraph's own. */
function idOf(step: number): string {
  return `1f000000-0000-6000-8000-${String(step).padStart(12, "0")}`;
}

/** What to put a thread's checkpoint with. */
function at(
  thread: string,
  step: number,
  changes: Partial<Saved> = {},
): Parameters<PlainSaver["put"]> {
  const values = changes.values ??
    { state: { thread, step, ns: changes.ns ?? "" } };
  const channels = Object.keys(values);
  return [{
    thread,
    ns: "",
    id: idOf(step),
    parent: step > 1 ? idOf(step - 1) : undefined,
    values,
    versions: Object.fromEntries(channels.map((channel) => [channel, step])),
    metadata: { source: step % 2 ? "input" : "loop", step, parents: {} },
    ...changes,
  }, channels];
}

/** The kit for LangGraph's checkpoint savers. */
export const saverKit: Kit<PlainSaver> = {
  name: "LangGraph saver",
  model: saverModel,
  cases: {
    async "an absent thread or checkpoint is no error"(t, thread) {
      await t.store.deleteThread(thread);
      await t.store.getTuple({ thread, ns: "" });
      await t.store.put(...at(thread, 1));
      await t.store.getTuple({ thread, ns: "", id: idOf(9) });
    },
    async "values, metadata and parents return exactly"(t, thread) {
      const values = {
        json: AWKWARD,
        bytes: Uint8Array.of(0, 255, 128),
        nothing: null,
      };
      const first = await t.store.put(...at(thread, 1, { values }));
      await t.store.put(...at(thread, 2));
      await t.store.getTuple(first);
    },
    async "an unchanged channel carries over"(t, thread) {
      await t.store.put(
        ...at(thread, 1, { values: { kept: "a", changed: 1 } }),
      );
      const [second] = at(thread, 2, {
        values: { kept: "a", changed: 2 },
        versions: { kept: 1, changed: 2 },
      });
      await t.store.put(second, ["changed"]);
    },
    async "the highest id is the latest, whenever it was put"(t, thread) {
      for (const step of [2, 10, 1, 3]) await t.store.put(...at(thread, step));
    },
    async "list honours before, limit and filter"(t, thread) {
      for (const step of [1, 2, 3, 4]) await t.store.put(...at(thread, step));
      const [before, filter] = [idOf(4), { source: "input" }];
      for (
        const search of [{ before }, { limit: 2 }, { filter }, {
          filter,
          limit: 1,
        }, { before, limit: 1 }]
      ) {
        await t.store.list({ thread, ns: "" }, search);
      }
    },
    async "putting a checkpoint again replaces it"(t, thread) {
      await t.store.put(...at(thread, 1));
      await t.store.put(
        ...at(thread, 1, {
          metadata: { source: "update", step: 1, parents: {} },
        }),
      );
    },
    async "pending writes keep their order, and a retry adds none"(t, thread) {
      const place = await t.store.put(...at(thread, 1));
      await t.store.put(...at(thread, 2));
      await t.store.putWrites(
        place,
        [["z", AWKWARD], ["a", 1], ["z", 2]],
        "task-1",
      );
      await t.store.putWrites(place, [["z", "retried"]], "task-1");
      for (const error of ["first", "last"]) {
        await t.store.putWrites(place, [["__error__", error]], "task-2");
      }
    },
    async "threads and namespaces stay apart"(t) {
      // LangGraph's own saver refuses this one, to protect its plain objects.
      for (const thread of SIMILAR_IDS.filter((id) => id !== "__proto__")) {
        await t.store.put(...at(thread, 1));
      }
      const inner = await t.store.put(...at("a", 1, { ns: "b" }));
      await t.store.putWrites(inner, [["state", 1]], "task-1");
    },
    async "deleting a thread takes its namespaces and writes, and no more"(
      t,
      thread,
    ) {
      await t.store.putWrites(await t.store.put(...at(thread, 1)), [[
        "state",
        1,
      ]], "task-1");
      await t.store.put(...at(thread, 1, { ns: "child" }));
      await t.store.put(...at(`${thread}0`, 1));
      await t.store.deleteThread(thread);
      await t.store.put(...at(thread, 1, { values: { state: "reborn" } }));
    },
    async "mutating an argument or result alters nothing"(t, thread) {
      t.careless = true;
      await t.store.putWrites(await t.store.put(...at(thread, 1)), [["state", {
        n: 1,
      }]], "task-1");
    },
  },
  races: {
    "race: every checkpoint of a thread lands": (t, thread) =>
      t.race(
        ...eight<PlainSaver>((s, name) =>
          s.put(...at(thread, Number(name.at(-1))))
        ),
      ),
    async "race: every task's writes land"(t, thread) {
      const place = await t.store.put(...at(thread, 1));
      await t.race(
        ...eight<PlainSaver>((s, task) =>
          s.putWrites(place, [["a", task], ["b", task]], task)
        ),
      );
    },
    async "race: a reader sees a checkpoint whole or not at all"(t, thread) {
      const read = (s: PlainSaver) => s.getTuple({ thread, ns: "" });
      await t.store.put(...at(thread, 1));
      await t.race(
        (s) => s.put(...at(thread, 2, { values: { a: 1, b: 2 } })),
        ...eight(read).slice(1),
      );
    },
  },
};
