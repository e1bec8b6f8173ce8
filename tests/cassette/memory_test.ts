import assert from "node:assert/strict";
import { scratch } from "../support/cassettes.ts";

for (const kind of ["sse", "json", "string", "binary"]) {
  Deno.test(`a 50 MB ${kind} response records, and replays, in under 500 MB`, async () => {
    using file = scratch();
    const sizes = new Set();
    for (const mode of ["all", "none"]) {
      const program = `${import.meta.dirname}/large_response.js`;
      const args = ["run", "-RWES", program, mode, kind, file.path];
      const { stdout, stderr } = await new Deno.Command(Deno.execPath(), {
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
