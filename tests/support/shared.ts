import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/**
 * A path in the outside data that may lie beside the checkout. The variable
 * `REHEARSE_SHARED` names another folder, such as an empty one to do without.
 */
export function sharedPath(relative: string): string {
  const folder = Deno.env.get("REHEARSE_SHARED") ||
    fileURLToPath(new URL("../../../shared", import.meta.url));
  return `${folder}/${relative}`;
}

/** `Deno.test`, reported as skipped where the outside data is absent. */
export function sharedTest(
  name: string,
  fn: (t: Deno.TestContext) => void | Promise<void>,
): void {
  Deno.test({ name, ignore: !existsSync(sharedPath("corpus")), fn });
}
