// A process that records. For each line of JSON that it is sent, it prints one.
import process from "node:process";
import { createInterface } from "node:readline";
import { watchFileOperations } from "./file_operations.js";
import { recorder } from "./traffic.js";

let tape;
for await (const line of createInterface({ input: process.stdin })) {
  const { open, killAt } = JSON.parse(line);
  if (open) {
    tape = await recorder(...open);
    console.log('"open"');
    continue;
  }
  const outcome = await watchFileOperations(tape.close, (number) => {
    if (number === killAt) process.kill(process.pid, "SIGKILL");
  }).then(() => "saved", (error) => error.kind ?? error.message);
  console.log(JSON.stringify(outcome));
}
