// A process that records. For each line of JSON that it is sent, it prints one,
// and one more before it if it is held.
import fs from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";
import { watchFileOperations } from "./file_operations.js";
import { recorder } from "./traffic.js";

/** Stands still, in the middle of a save, until a file exists. */
function hold(path) {
  fs.writeSync(1, '"held"\n');
  const never = new Int32Array(new SharedArrayBuffer(4));
  while (!fs.existsSync(path)) Atomics.wait(never, 0, 0, 2);
}

let tape;
for await (const line of createInterface({ input: process.stdin })) {
  const { open, killAt, holdAt, until } = JSON.parse(line);
  if (open) {
    tape = await recorder(...open);
    console.log('"open"');
    continue;
  }
  const outcome = await watchFileOperations(tape.close, (number) => {
    if (number === killAt) process.kill(process.pid, "SIGKILL");
    if (number === holdAt) hold(until);
  }).then(() => "saved", (error) => error.kind ?? error.message);
  console.log(JSON.stringify(outcome));
}
