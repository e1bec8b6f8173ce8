import assert from "node:assert/strict";
import { sqliteDatabase } from "../../examples/stores/sql/sqlite.ts";
import * as fakes from "../../fakes/mod.ts";
import { caseOf, inMemory, KITS } from "./kits.ts";
import { openSqlite } from "./sqlite.ts";

const CAUGHT = /No serial order|\n {2}expected|UNIQUE constraint/;

/** Transactions that do not exclude what they should. */
const BROKEN_LOCKS = {
  "checks, then writes": ({ query }) => ({
    query,
    transaction: (_, work) => work(query),
  }),
  "locks only within one handle": ({ query }) => {
    let last = Promise.resolve();
    return {
      query,
      transaction: (_, work) =>
        last = last.catch(() => {}).then(() => work(query)),
    };
  },
};

/** An in-memory store with some methods replaced by ones that have a gap. */
const withGap = (make, change) => (context) => {
  const store = make(context);
  return { ...store, ...change(store, context.interleave) };
};

/** An outbox that looks for a duplicate, and then writes whatever it saw. */
const looksThenAppends = withGap(fakes.memoryOutboxStore, (store, gap) => ({
  async append(record) {
    const taken = await store.get(record.id) ??
      await store.findByEventKey(record.eventKey);
    if (taken) throw new fakes.StoreError("conflict");
    await gap();
    await store.append(record).catch(() => {});
  },
}));

/** Bugs for the races that the SQL stores survive even without their locks. */
const OWN_BUGS = {
  "race: one append wins an id": looksThenAppends,
  "race: one append wins an event key": looksThenAppends,
  "race: readers at the deadline all see version 1": withGap(
    fakes.memoryContinuationStore,
    (store, gap) => {
      let expiring = 0;
      return {
        // As `SET version = version + 1` does, with no check of the status.
        async get(id) {
          const earlier = expiring++;
          await gap();
          expiring--;
          const record = await store.get(id);
          return { ...record, version: record.version + earlier };
        },
      };
    },
  ),
  "race: a repeated id lands once": withGap(
    fakes.memoryAuditLogStore,
    (store, gap) => ({
      async append(stream, build) {
        const event = build(await store.latest(stream));
        await gap();
        return store.append(stream, () => event);
      },
    }),
  ),
  "race: each builder still runs once": withGap(
    fakes.memoryAuditLogStore,
    (store, gap) => ({
      async append(stream, build) {
        const event = build(await store.latest(stream));
        await gap();
        return store.append(stream, () => event).catch(() =>
          this.append(stream, build)
        );
      },
    }),
  ),
  "race: a reveal during a remove sees all or nothing": withGap(
    fakes.memorySuspensionStore,
    (store, gap) => ({
      async reveal(id) {
        await gap();
        if (!await store.get(id)) return undefined;
        await gap();
        return await store.reveal(id) ?? { messages: () => [] };
      },
    }),
  ),
};

for (const [kit, [contract, , make]] of Object.entries(KITS)) {
  for (const [bug, breakLocks] of Object.entries(BROKEN_LOCKS)) {
    const races = contract({
      name: kit,
      timeoutMs: 60_000,
      open: (context) =>
        openSqlite(context).map((connection) =>
          make(
            breakLocks(sqliteDatabase(connection, context.interleave)),
            context.clock.now,
          )
        ),
    }).filter(({ id }) => id.startsWith("race") && !(id in OWN_BUGS));
    for (const { name, run } of races) {
      Deno.test(`${name}: catches a store that ${bug}`, () =>
        assert.rejects(run, CAUGHT));
    }
  }
  for (
    const { id } of contract(inMemory(Object)).filter(({ id }) =>
      id in OWN_BUGS
    )
  ) {
    Deno.test(`${kit}: ${id}: catches its bug`, () =>
      assert.rejects(caseOf(contract(inMemory(OWN_BUGS[id])), id).run, CAUGHT));
  }
}

Deno.test("a fence that checks the lease, and then writes atomically, is caught", async () => {
  for (
    const [method, write] of [["saveIfOwner", "save"], [
      "deleteIfOwner",
      "delete",
    ]]
  ) {
    const make = withGap(
      fakes.memoryFencedStore,
      ({ checkpoints, leases, fence }, gap) => ({
        fence: {
          ...fence,
          async [method](lease, ...args) {
            await gap();
            if (
              (await leases.current(lease))?.token !== lease.token
            ) throw new fakes.StoreError("stale");
            await gap();
            return checkpoints[write](...args);
          },
        },
      }),
    );
    const cases = KITS.lease_fence[0](inMemory(make));
    for (const start of ["race: no handover", "race: no takeover"]) {
      await assert.rejects(caseOf(cases, start).run, /No serial order/);
    }
  }
});

Deno.test("a listing that looks for a conversation, and then adds it, is caught", () => {
  const make = withGap(fakes.memoryChatStore, (store, gap) => {
    const listed = [];
    return {
      list: () => listed,
      async append(id, messages) {
        const known = listed.includes(id);
        await gap();
        if (!known) listed.unshift(id);
        await store.append(id, messages);
      },
    };
  });
  return assert.rejects(
    caseOf(KITS.chat_memory[0](inMemory(make)), "race: every batch").run,
    /list their conversation once\n {2}expected: 1\n {2}received: 8/,
  );
});

Deno.test("a gap in a store that never calls interleave() is caught", async () => {
  const make = withGap(fakes.memoryLeaseStore, (store) => ({
    async claim(key, terms) {
      if (await store.current(key)) throw new fakes.StoreError("conflict");
      return store.claim(key, terms).catch(() => store.current(key));
    },
  }));
  await assert.rejects(
    caseOf(KITS.leases[0](inMemory(make)), "race: one claim").run,
    /No serial order/,
  );
});

/** Synchronous checkpoints: `Promise.all` alone could never overlap two calls. */
function synchronous({ atomic, hooked }) {
  return caseOf(
    KITS.checkpoints[0]({
      name: "synchronous",
      timeoutMs: 60_000,
      classify: (error) =>
        /UNIQUE|exists/.test(error.message) ? "conflict" : undefined,
      open: (context) =>
        openSqlite(context).map((db) => {
          const run = (sql, ...values) => {
            if (hooked) context.interleave();
            return db.prepare(sql).get(...values);
          };
          const load = ({ runId }) =>
            JSON.parse(
              run("SELECT body FROM checkpoints WHERE id = ?", runId)?.body ??
                null,
            );
          return {
            load,
            save(draft) {
              if (load(draft)) throw new Error("It exists");
              const saved = {
                ...draft,
                revision: 1,
                generation: crypto.randomUUID(),
              };
              run(
                `${
                  atomic ? "INSERT" : "REPLACE"
                } INTO checkpoints VALUES (?, ?)`,
                draft.runId,
                JSON.stringify(saved),
              );
              return saved;
            },
          };
        }),
    }),
    "race: one create",
  ).run();
}

Deno.test("interleave() opens the gap in a synchronous store", async () => {
  await synchronous({ atomic: false, hooked: false });
  await assert.rejects(
    synchronous({ atomic: false, hooked: true }),
    /No serial order explains round 3/,
  );
  await synchronous({ atomic: true, hooked: true });
});
