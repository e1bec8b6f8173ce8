// What the runner adds to a file: each case is found, parsed, run and cleaned up.
// `deno bench -A bench/process_bench.ts`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { processCases } from "@rehearse/kit/tck";

const COMMAND = `cmd=foreground:hi:echo hello
expect=stdout:hi:equals=hello
`;
const FILES = {
  "one command": COMMAND,
  "one command, a model, a port and a secret": `secret=KEY=made-up-key-4f9a27c1
file=model.yaml<<EOF
[]
EOF
model=llm:model.yaml:api-key=$KEY
option=env:PORT=$PORT1
${COMMAND}`,
};

const folder = fs.mkdtempSync(join(tmpdir(), "rehearse-bench-"));
const reports: (() => string)[] = [];
addEventListener("unload", () => {
  fs.rmSync(folder, { recursive: true });
  console.error(reports.map((report) => report()).join("\n"));
});

/** Also counts this process's CPU time, which a busy machine distorts less. */
function bench(name: string, work: () => Promise<unknown>): void {
  let [micros, runs] = [0, 0];
  const baseline = reports.length === 0;
  reports.push(() => `${name}: ${(micros / runs / 1000).toFixed(1)} ms of CPU`);
  Deno.bench(name, { group: "file", baseline }, async () => {
    const before = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(before);
    micros += user + system;
    runs++;
  });
}

bench("the command alone", () => {
  const child = spawn("echo", ["hello"]);
  child.stdin.end();
  child.stdout.resume();
  child.stderr.resume();
  return once(child, "close");
});

for (const [name, text] of Object.entries(FILES)) {
  const path = join(folder, `${name}.ci`);
  fs.writeFileSync(path, text);
  bench(name, () => processCases(path)[0].run());
}
