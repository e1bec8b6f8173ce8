import assert from "node:assert/strict";
import { scratch } from "../support/cassettes.ts";

for (const kind of ["sse", "json", "string", "binary"]) {
  Deno.test(`a 50 MB ${kind} response records, and replays, in under 500 MB`, async () => {
    using file = scratch();
    const sizes = new Set();
    for (const mode of ["all", "none"]) {
      const program = `${import.meta.dirname}/large_response.js`;
      // Through a shell, as a process inherits the peak of the one that starts it.
      const args = [
        "-c",
        '"$@"; true',
        "sh",
        Deno.execPath(),
        "run",
        "-RWES",
        program,
        mode,
        kind,
        file.path,
      ];
      const { stdout, stderr } = await new Deno.Command("sh", {
        args,
      }).output();
      const { bytes, peakMb } = JSON.parse(
        new TextDecoder().decode(stdout) ||
          assert.fail(new TextDecoder().decode(stderr)),
      );
      assert.ok(
        bytes >= 50e6 && peakMb < 500,
        `${mode}: ${bytes} bytes in ${peakMb} MB`,
      );
      sizes.add(bytes);
    }
    assert.equal(sizes.size, 1);
  });
}
