/**
 * Runs the store kits on PostgreSQL and Redis. Each is a throwaway server on
 * loopback, with a random password, started from the machine's own binaries.
 * `--repeat=N` runs the tests N times on the same servers.
 */
import { spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { existsSync, globSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { formatTally, type Tally, tallyTests } from "./check/tally.ts";
import { root } from "./project.ts";
import { mustRun } from "./run.ts";

const START_MS = 60_000;
const { values } = parseArgs({
  options: { repeat: { type: "string", default: "1" } },
});
const repeats = Number(values.repeat);
if (!Number.isInteger(repeats) || repeats < 1) {
  quit("--repeat must be a whole number above 0");
}

// Debian and Homebrew keep PostgreSQL's server programs off the PATH.
const folders = [
  ...(Deno.env.get("PATH") ?? "").split(delimiter),
  ...globSync([
    "/usr/lib/postgresql/*/bin",
    "/opt/homebrew/opt/postgresql*/bin",
  ]).sort().reverse(),
];
const [initdb, redis] = ["initdb", "redis-server"].map((name) =>
  folders.map((folder) => join(folder, name)).find((path) =>
    existsSync(path)
  ) ??
    quit(
      `${name} is not installed. Get the servers with one of\n` +
        "  apt-get install postgresql redis-server\n" +
        "  brew install postgresql redis\n" +
        "  micromamba install -c conda-forge postgresql redis-server",
    )
);

const password = crypto.randomUUID();
const folder = Deno.makeTempDirSync({ prefix: "rehearse-backends-" });
const stops: (() => Promise<unknown>)[] = [];
const interrupted = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"] as const) {
  Deno.addSignalListener(signal, () => interrupted.abort());
}

try {
  // PostgreSQL refuses to run as root.
  const user = Deno.uid() === 0 ? await idsOf("nobody") : undefined;
  if (user) Deno.chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  const env = {
    REHEARSE_TEST_POSTGRES: `${await startPostgres(options)} ${password}`,
    REHEARSE_TEST_REDIS: `${await startRedis(options)} ${password}`,
    NO_COLOR: "1",
  };
  const tallies: Tally[] = [];
  while (tallies.length < repeats && !interrupted.signal.aborted) {
    tallies.push(await test(env));
  }
  console.log(formatTally(...tallies));
  if (tallies.length < repeats || tallies.some(({ failed }) => failed > 0)) {
    Deno.exitCode = 1;
  }
} finally {
  await Promise.all(stops.map((stop) => stop()));
  Deno.removeSync(folder, { recursive: true });
}

function quit(problem: string): never {
  console.error(`Cannot test the backends: ${problem}`);
  Deno.exit(2);
}

async function idsOf(name: string): Promise<{ uid: number; gid: number }> {
  const id = async (flag: string) =>
    Number(await mustRun(["id", flag, name], folder));
  return { uid: await id("-u"), gid: await id("-g") };
}

function freePort(): number {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

/** Starts a program, and waits until it prints `ready`, or else succeeds. */
function start(
  [program, ...args]: string[],
  options: SpawnOptions,
  ready?: RegExp,
): Promise<void> {
  const env = { PATH: Deno.env.get("PATH"), LC_ALL: "C" };
  const child = spawn(program, args, {
    ...options,
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const closed = once(child, "close");
  stops.push(() => (child.kill("SIGINT"), closed.catch(() => {})));
  let output = "";
  let timer: ReturnType<typeof setTimeout>;
  return new Promise<void>((resolve, reject) => {
    const fail = (how: unknown) =>
      reject(new Error(`Cannot start ${program}: ${how}\n${output}`));
    timer = setTimeout(fail, START_MS, `not ready after ${START_MS} ms`);
    for (const stream of [child.stdout!, child.stderr!]) {
      stream.on("data", (chunk) => {
        output = (output + chunk).slice(-4000);
        if (ready?.test(output)) resolve();
      });
    }
    closed.then(
      ([code]) => code === 0 && !ready ? resolve() : fail(`exit code ${code}`),
      fail,
    );
  }).finally(() => clearTimeout(timer));
}

async function startPostgres(options: SpawnOptions): Promise<number> {
  Deno.writeTextFileSync(join(folder, "password"), password);
  Deno.chmodSync(join(folder, "password"), 0o644);
  await start(
    [
      initdb,
      "-D",
      "data",
      "-U",
      "rehearse",
      "--pwfile=password",
      "--auth=scram-sha-256",
      "--encoding=UTF8",
      "--no-sync",
    ],
    options,
  );
  const port = freePort();
  const settings = [
    `port=${port}`,
    "listen_addresses=127.0.0.1",
    "unix_socket_directories=",
    "fsync=off",
    "synchronous_commit=off",
  ];
  const postgres = join(dirname(Deno.realPathSync(initdb)), "postgres");
  await start(
    [postgres, "-D", "data", ...settings.flatMap((s) => ["-c", s])],
    options,
    /ready to accept connections/,
  );
  return port;
}

async function startRedis(options: SpawnOptions): Promise<number> {
  const port = freePort();
  const file = join(folder, "redis.conf");
  Deno.writeTextFileSync(
    file,
    `bind 127.0.0.1\nport ${port}\nsave ""\nrequirepass ${password}\n`,
  );
  Deno.chmodSync(file, 0o644);
  await start([redis, file], options, /Ready to accept connections/);
  return port;
}

async function test(env: Record<string, string>): Promise<Tally> {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: [
      "task",
      "test",
      "tests/stores/postgres_test.ts",
      "tests/stores/redis_test.ts",
    ],
    cwd: root,
    env,
    signal: interrupted.signal,
  }).output();
  const output = [stdout, stderr].map((bytes) =>
    new TextDecoder().decode(bytes)
  ).join("");
  console.log(output.replace(/^ +.* \.\.\. ok \(.*\n/gm, ""));
  return tallyTests({ success, output });
}
