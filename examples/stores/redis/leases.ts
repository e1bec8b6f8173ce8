import type { Lease, LeaseStore, RunKey } from "@rehearse/kit/fakes";
import { runName } from "../encoding.ts";
import { named, need } from "../refusals.ts";
import { evaluate, type Send } from "./script.ts";

/** Sets `now`, and `lease` if one is live. Lua's JSON keeps 14 digits: enough. */
const PRELUDE = `
  local time = redis.call('TIME')
  local now = tonumber(ARGV[1]) or time[1] * 1000 + math.floor(time[2] / 1000)
  local given, lease = cjson.decode(ARGV[2]), redis.call('GET', KEYS[1])
  lease = lease and cjson.decode(lease)
  if lease and lease.expiresAt <= now then lease = false end
  local held = lease and lease.token == given.token and lease.owner == given.owner
  local function grant()
    lease.expiresAt = now + ARGV[3]
    lease.checkpointRevision = given.checkpointRevision or lease.checkpointRevision
    redis.call('SET', KEYS[1], cjson.encode(lease))
  end
`;
const CONFLICT =
  "return redis.error_reply('CONFLICT the run has another owner')";

/** Which refusal an error of {@linkcode redisLeaseStore} is. */
export function classifyRedisError(error: unknown): "conflict" | undefined {
  return /^CONFLICT /.test(Object(error).message) ? "conflict" : undefined;
}

/**
 * Leases in Redis. A conflict is the client's own error.
 *
 * @param now Without it, the server's clock decides, on which all workers agree.
 */
export function redisLeaseStore(send: Send, now?: () => number): LeaseStore {
  async function run(
    key: RunKey,
    lua: string,
    given: object = {},
    durationMs = 1,
  ): Promise<Lease | undefined> {
    need(durationMs > 0, "invalid");
    const script = `${PRELUDE} ${lua} return lease and cjson.encode(lease)`;
    const json = await evaluate(
      send,
      script,
      [`lease:${runName(key)}`],
      now?.() ?? "",
      JSON.stringify(given),
      durationMs,
    );
    return json ? JSON.parse(json as string) : undefined;
  }
  return {
    current: (key) => run(key, ""),
    claim: async (
      { workflow, runId },
      { owner, durationMs, checkpointRevision },
    ) =>
      (await run(
        { workflow, runId },
        `if lease then ${CONFLICT} end lease = given lease.acquiredAt = now grant()`,
        {
          workflow,
          runId,
          owner: named(owner),
          token: crypto.randomUUID(),
          checkpointRevision,
        },
        durationMs,
      ))!,
    renew: async (lease, { durationMs, checkpointRevision }) =>
      (await run(lease, `if not held then ${CONFLICT} end grant()`, {
        ...lease,
        checkpointRevision,
      }, durationMs))!,
    release: async (lease) =>
      void await run(
        lease,
        `if lease and not held then ${CONFLICT} end redis.call('DEL', KEYS[1])`,
        lease,
      ),
  };
}
