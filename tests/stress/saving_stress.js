// Saves that fail, are killed or compete. The file is always one whole version.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { watchFileOperations } from "./file_operations.js";
import { closing, descriptorLevel, stress, times } from "./stress.js";
import { recorder, storedIn } from "./traffic.js";

/** Long enough to take several writes. */
const NEW = times(3, (i) => `New ${i} ${"and more ".repeat(30_000)}`);

const save = async (...args) => (await recorder(...args)).close();
const stateOf = (path) => fs.existsSync(path) ? storedIn(path) : undefined;
const summary = (contents) => contents?.map((c) => [c.slice(0, 5), c.length]);

/** Each kind of save: what the file holds before and after it. */
const SAVES = {
  "creates a file": { mode: "once", added: NEW, after: NEW },
  "replaces a file": { mode: "all", before: ["Old"], added: NEW, after: NEW },
  "appends to a file": {
    mode: "new_episodes",
    before: ["Old"],
    added: NEW,
    after: ["Old", ...NEW],
  },
  "follows a link": {
    mode: "all",
    before: ["Old"],
    added: NEW,
    after: NEW,
    link: true,
  },
  "removes a file": { mode: "rewrite", before: ["Old"], added: [] },
};

/** Lays a fresh folder out as a save expects it, and gives the cassette's path. */
async function arrange(dir, { before, link }) {
  const folder = fs.mkdtempSync(`${dir}/save-`);
  const path = `${folder}/tape.yaml`;
  if (before) await save(link ? `${folder}/real.yaml` : path, "all", before);
  if (link) fs.symlinkSync("real.yaml", path);
  return { folder, path };
}

/** The file operations of a save, and the number of the one that commits it. */
async function operationsOf(dir, kind) {
  // The first save also loads modules, which may read files.
  await save(`${dir}/first.yaml`, "all", ["First"]);
  const { path } = await arrange(dir, kind);
  const tape = await recorder(path, kind.mode, kind.added);
  const names = await watchFileOperations(tape.close);
  const commit = names.indexOf(kind.after ? "renameSync" : "rmSync");
  assert.ok(commit > 0, `No commit among ${names}`);
  if (kind.after) {
    const written = names.slice(names.lastIndexOf("writeSync"), commit);
    assert.ok(written.includes("fsyncSync"), `No flush among ${names}`);
  }
  return { names, commit };
}

for (const [name, kind] of Object.entries(SAVES)) {
  stress(
    `a failure at each file operation of a save that ${name}`,
    async (dir) => {
      const { names, commit } = await operationsOf(dir, kind);
      const descriptors = descriptorLevel();
      for (const [failAt, operation] of names.entries()) {
        const at = `operation ${failAt}, ${operation}`;
        const { folder, path } = await arrange(dir, kind);
        const tape = await recorder(path, kind.mode, kind.added);
        const error = await watchFileOperations(tape.close, (number) => {
          if (number !== failAt) return;
          throw Object.assign(new Error("EIO: i/o error"), { code: "EIO" });
        }).then(() => undefined, (error) => error);

        // What `close()` says is what happened.
        if (failAt <= commit) {
          assert.match(
            `${error}`,
            /Cannot save cassette ".*tape.yaml".*EIO/,
            at,
          );
        } else assert.equal(error, undefined, at);
        const expected = error ? kind.before : kind.after;
        assert.deepEqual(summary(await stateOf(path)), summary(expected), at);
        assert.equal(descriptorLevel(), descriptors, at);
        const litter = fs.readdirSync(folder).filter((f) =>
          !f.endsWith(".yaml")
        );
        if (error) assert.deepEqual(litter, [], at);
      }
    },
  );
}

/** Starts `writer.js`. Its answers are `undefined` once it has died. */
function startWriter() {
  const program = fileURLToPath(new URL("writer.js", import.meta.url));
  const flags = globalThis.Deno
    ? ["run", "--quiet", "-RWES", "--allow-run"]
    : [];
  const child = spawn(process.execPath, [...flags, program], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const ended = once(child, "close");
  const lines = createInterface({ input: child.stdout })
    [Symbol.asyncIterator]();
  const hear = async () => {
    const { value } = await lines.next();
    return value && JSON.parse(value);
  };
  const tell = (message) => {
    child.stdin.write(`${JSON.stringify(message)}\n`);
    return hear();
  };
  return {
    ended,
    open: (...open) => tell({ open }),
    save: (killAt) => tell({ killAt }),
    hold: (holdAt, until) => tell({ holdAt, until }),
    hear,
    close: () => (child.stdin.end(), ended),
  };
}

stress("SIGKILL at each file operation of a save", async (dir) => {
  const kind = SAVES["appends to a file"];
  const { names, commit } = await operationsOf(dir, kind);
  const survivors = [];
  for (const [killAt, operation] of names.entries()) {
    const { folder, path } = await arrange(dir, kind);
    await closing(startWriter(), async (writer) => {
      await writer.open(`${folder}/first.yaml`, "all", ["First"]);
      await writer.save();
      await writer.open(path, kind.mode, kind.added);
      assert.equal(await writer.save(killAt), undefined);
      assert.equal((await writer.ended)[1], "SIGKILL");
    });
    const expected = killAt <= commit ? kind.before : kind.after;
    assert.deepEqual(
      summary(await storedIn(path)),
      summary(expected),
      `operation ${killAt}, ${operation}`,
    );
    survivors.push({ folder, path, expected });
  }
  // Together, as those that find a dead process's lock have to wait it out.
  await Promise.all(survivors.map(async ({ folder, path, expected }) => {
    await save(path, "new_episodes", ["Later"]);
    assert.deepEqual(
      summary((await storedIn(path)).sort()),
      summary([...expected, "Later"].sort()),
    );
    assert.deepEqual(fs.readdirSync(folder).filter((f) => /lock$/.test(f)), []);
  }));
});

// The rounds below seldom meet in the moment between a check and a rename.
stress(
  "a save during each file operation of another process's",
  async (dir) => {
    const kind = { ...SAVES["appends to a file"], added: ["Theirs"] };
    const { names } = await operationsOf(dir, kind);
    await closing(startWriter(), async (writer) => {
      await writer.open(`${dir}/theirs.yaml`, "all", ["First"]);
      await writer.save();
      for (const [holdAt, operation] of names.entries()) {
        const { folder, path } = await arrange(dir, kind);
        const release = () => fs.writeFileSync(`${folder}/go`, "");
        const ours = await recorder(path, kind.mode, ["Ours"]);
        await writer.open(path, kind.mode, kind.added);
        assert.equal(await writer.hold(holdAt, `${folder}/go`), "held");
        // A save that takes more operations than it would alone is waiting.
        await watchFileOperations(ours.close, (number) => {
          if (number === names.length) release();
        }).finally(release);
        assert.equal(await writer.hear(), "saved");
        assert.deepEqual(
          (await storedIn(path)).sort(),
          ["Old", "Ours", "Theirs"],
          `operation ${holdAt}, ${operation}`,
        );
      }
    });
  },
);

const ROUNDS = 64;

const withTwoWriters = (use) =>
  closing(startWriter(), (a) => closing(startWriter(), (b) => use([a, b])));

/** Both open the file before either saves, and then both save at once. */
async function compete(writers, path, mode, round) {
  const contents = writers.map((_, n) => `Round ${round}, writer ${n}`);
  await Promise.all(writers.map((w, n) => w.open(path, mode, [contents[n]])));
  return [contents, await Promise.all(writers.map((w) => w.save()))];
}

stress(
  "two processes that append to one file lose nothing",
  (dir) =>
    withTwoWriters(async (writers) => {
      const path = `${dir}/tape.yaml`;
      const expected = [];
      for (let round = 0; round < ROUNDS; round++) {
        const [contents, outcomes] = await compete(
          writers,
          path,
          "new_episodes",
          round,
        );
        assert.deepEqual(outcomes, ["saved", "saved"]);
        expected.push(...contents);
      }
      assert.deepEqual((await storedIn(path)).sort(), expected.sort());
      assert.deepEqual(fs.readdirSync(dir), ["tape.yaml"]);
    }),
);

stress(
  "of two processes that replace one file, one wins and the other is told",
  (dir) =>
    withTwoWriters(async (writers) => {
      const path = `${dir}/tape.yaml`;
      for (let round = 0; round < ROUNDS; round++) {
        const [contents, outcomes] = await compete(writers, path, "all", round);
        assert.deepEqual([...outcomes].sort(), ["conflict", "saved"]);
        assert.deepEqual(await storedIn(path), [
          contents[outcomes.indexOf("saved")],
        ]);
      }
      assert.deepEqual(fs.readdirSync(dir), ["tape.yaml"]);
    }),
);
