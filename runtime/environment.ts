import process from "node:process";

interface Permissions {
  querySync(wanted: { name: "env"; variable: string }): { state: string };
}

/** An environment variable. One that Deno may not read is unset, with no prompt. */
export function readVariable(name: string): string | undefined {
  const { permissions } = Reflect.get(globalThis, "Deno") ?? {};
  const access = (permissions as Permissions | undefined)
    ?.querySync({ name: "env", variable: name });
  return (access?.state ?? "granted") === "granted"
    ? process.env[name]
    : undefined;
}

/** The command that usually runs a project's tests on this runtime. */
export function testCommand(): string {
  const { deno, bun } = process.versions;
  return deno ? "deno test --allow-all" : bun ? "bun test" : "npm test";
}
