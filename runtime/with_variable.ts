import process from "node:process";
import { readVariable } from "./environment.ts";

/** Runs `work` with another value for an environment variable, if that is set. */
export async function withVariableReplaced<T>(
  name: string,
  value: string,
  work: () => T | PromiseLike<T>,
): Promise<T> {
  const before = readVariable(name);
  if (before === undefined) return await work();
  process.env[name] = value;
  try {
    return await work();
  } finally {
    process.env[name] = before;
  }
}
