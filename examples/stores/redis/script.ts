/** Sends one command, as `sendCommand()` of the `redis` package does. */
export type Send = (command: string[]) => Promise<unknown>;

/** Runs Lua, which Redis does as one atomic step. */
export function evaluate(
  send: Send,
  lua: string,
  keys: string[],
  ...args: (string | number)[]
): Promise<unknown> {
  return send(["EVAL", lua, String(keys.length), ...keys, ...args.map(String)]);
}
