import { quietly } from "../../base/quietly.ts";
import { patch, type Undo, undoAll } from "./patch.ts";
import { realGlobal } from "./real_global.ts";

interface NativeServer {
  port?: number;
  addr?: { port?: number };
}

interface Handles {
  _getActiveHandles(): { listening?: boolean; address?(): NativeServer }[];
}

type Runtime = { serve(...args: unknown[]): NativeServer };

const LISTENING = "0A";

/**
 * Adds to `ports` the port of each server that `Deno.serve` or `Bun.serve`
 * starts, since neither runtime lists those.
 */
export function noteNativeServers(ports: Set<number | undefined>): Undo {
  const runtimes: Runtime[] = ["Deno", "Bun"]
    .map((name) => Reflect.get(globalThis, name)).filter(Boolean);
  return undoAll(
    runtimes.map((runtime) =>
      patch(runtime, "serve", (real) => (...args) => {
        const server = real(...args);
        ports.add((server.addr ?? server).port);
        return server;
      })
    ),
  );
}

/** Whether this process listens on a port, as far as the system will say. */
export function listensOn(port: number): boolean {
  const { process } = realGlobal();
  return (process as unknown as Handles)._getActiveHandles()
    .some((handle) => handle.listening && handle.address?.().port === port) ||
    holdsLinuxPort(port);
}

/** Linux knows of native and unreferenced servers too. */
function holdsLinuxPort(port: number): boolean {
  const fs = realGlobal().process.getBuiltinModule("node:fs");
  // Reads fail on another system, without permission, or as a descriptor closes.
  const sockets = ["tcp", "tcp6"]
    .flatMap((table) =>
      quietly(() => fs.readFileSync(`/proc/net/${table}`, "utf8")) ?? []
    )
    .flatMap((text) => text.split("\n").map((line) => line.trim().split(/ +/)))
    .filter(([, address, , state]) =>
      state === LISTENING && parseInt(address.slice(-4), 16) === port
    )
    .map((fields) => `socket:[${fields[9]}]`);
  return sockets.length > 0 && fs.readdirSync("/proc/self/fd")
    .flatMap((fd) =>
      quietly(() => fs.readlinkSync(`/proc/self/fd/${fd}`)) ?? []
    )
    .some((link) => sockets.includes(link));
}
