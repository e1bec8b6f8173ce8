import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A path in the outside data that may lie beside the checkout. */
export function sharedPath(relative: string): string {
  return fileURLToPath(new URL("../../../shared/", import.meta.url)) + relative;
}

/** `Deno.test`, reported as skipped where the outside data is absent. */
export function sharedTest(
  name: string,
  fn: (t: Deno.TestContext) => void | Promise<void>,
): void {
  Deno.test({ name, ignore: !existsSync(sharedPath("corpus")), fn });
}
