/**
 * Programs written against a release keep working in every later one. These
 * snapshots show each change to what they can depend on: adding is safe, but
 * removing, renaming or narrowing is a break.
 */
import { assertSnapshot } from "@rehearse/kit/cassette";
import { COMMANDS } from "../../cli/commands.ts";
import { entryPoints } from "../../scripts/project.ts";
import { describeCommands, describeExports } from "./describe_api.ts";

const command = "REHEARSE_UPDATE=1 deno task test tests/api";

Deno.test("the entry points export what was released", async () => {
  // The root repeats names, which read better under their own modules.
  const [root, ...modules] = entryPoints;
  await assertSnapshot(
    new URL("exports.txt", import.meta.url),
    await describeExports([...modules, root]),
    { command },
  );
});

Deno.test("the commands take the flags that were released", async () => {
  await assertSnapshot(
    new URL("commands.txt", import.meta.url),
    await describeCommands(COMMANDS),
    { command },
  );
});
