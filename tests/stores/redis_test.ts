import { redisChatStore } from "../../examples/stores/redis/chat_memory.ts";
import {
  classifyRedisError,
  redisLeaseStore,
} from "../../examples/stores/redis/leases.ts";
import { chatMemoryContract, leaseContract } from "@rehearse/kit/tck";

// Set by `deno task test:backends`, which starts the server.
const [port, password] = Deno.env.get("REHEARSE_TEST_REDIS")?.split(" ") ?? [];

Deno.test(
  "the stores on Redis (deno task test:backends)",
  { ignore: !port },
  async (t) => {
    const { createClient } = await import("redis");
    const socket = {
      host: "127.0.0.1",
      port: Number(port),
      reconnectStrategy: false,
    };
    const clients = await Promise.all(
      [0, 1].map(() => createClient({ socket, password }).connect()),
    );
    const on = (name, make) => ({
      name,
      classify: classifyRedisError,
      timeoutMs: 60_000,
      async open({ clock, interleave }) {
        await clients[0].flushDb();
        return clients.map((client) =>
          make(
            (command) => interleave().then(() => client.sendCommand(command)),
            clock.now,
          )
        );
      },
    });
    try {
      for (
        const { name, run } of [
          ...chatMemoryContract(on("redisChatStore", redisChatStore)),
          ...leaseContract(on("redisLeaseStore", redisLeaseStore)),
          ...leaseContract({
            ...on(
              "redisLeaseStore on the server's clock",
              (send) => redisLeaseStore(send),
            ),
            clock: "backend",
          }),
        ]
      ) await t.step(name, run);
    } finally {
      await Promise.all(clients.map((client) => client.close()));
    }
  },
);
