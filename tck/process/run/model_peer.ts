import { providersAt } from "../../../cassette/internal.ts";
import { combineOptions } from "../../../internal/base/settings.ts";
import { INTERPOSE } from "../../../internal/http/listen_options.ts";
import { readVariable } from "../../../internal/runtime/environment.ts";
import { addressOf } from "../../../protocols/address.ts";
import {
  refuseStrays,
  serveFile,
  type ServeOptions,
} from "../../../serve/internal.ts";
import { ownVariables } from "./own_variables.ts";
import type { CommandEnvironment, StartPeer } from "./run.ts";

/** Serves a script or a cassette. The first model sets the SDKs' variables. */
export const start: StartPeer = async (run, { path, port, options }) => {
  const given: ServeOptions = options;
  const hasUpstream = given.upstream !== undefined;
  const served = await serveFile(path, {
    hasUpstream,
    keepsRequests: true,
    optionsFor(kind) {
      refuseStrays(given, kind, "the file", (name) => name);
      return combineOptions({
        variables: ownVariables(run),
        // With nowhere to record from, REHEARSE_RECORD passes it by.
        ...hasUpstream
          ? { redact: { secrets: run.secrets.values() } }
          : { mode: "none" },
        recordCommand:
          `${hasUpstream ? "" : "add upstream=URL to its model= line, then "}` +
          "REHEARSE_RECORD=all rehearse run <test file>",
        // A sweep only replays, or each of its runs would call the provider.
      }, run.interposer ? { ...given, mode: "none" } : given);
    },
  });
  const listening = {
    port,
    [INTERPOSE]: run.sdkEnv ? undefined : run.interposer,
  };
  const { url, env } = await served.listen(listening);
  run.sdkEnv ??= served.records
    ? { ...addressOf(url).env, ...env, ...keysFor(given.upstream!) }
    : env;
  return {
    requests: () =>
      served.requests().map(({ text, ...data }) => (
        { text, data, headers: data.headers }
      )),
    // Only a file that passed in every other way replaces a recording.
    ...served.records
      ? { save: served.close, discard: served.discard }
      : { close: served.close },
  };
};

/** The caller's keys for the providers that are being recorded, and no others. */
function keysFor(
  upstream: Required<ServeOptions>["upstream"],
): CommandEnvironment {
  const urls = typeof upstream === "string"
    ? [upstream]
    : Object.values(upstream);
  return Object.fromEntries(
    urls.flatMap((url) => providersAt(url))
      .flatMap(({ keyVariables = [] }) => keyVariables)
      .map((name) => [name, readVariable(name)]).filter(([, key]) => key),
  );
}
