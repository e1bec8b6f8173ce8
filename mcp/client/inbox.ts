import type { McpNotification } from "./protocol.ts";

/** Someone who waits for a notification. */
export interface Waiter {
  method: string;
  resolve(notice: McpNotification): void;
  reject(error: unknown): void;
}

/** The server's notifications, each of which one waiter can take. */
export class Inbox {
  readonly all: McpNotification[] = [];
  readonly waiters: Set<Waiter> = new Set();
  /** By method, where in `all` to look for the first that nobody took. */
  readonly #next = new Map<string, number>();

  add(notice: McpNotification): void {
    this.all.push(notice);
    for (const { method, resolve } of this.waiters) {
      if (method === notice.method) return resolve(this.take(method)!);
    }
  }

  /** The oldest of a method that nobody has taken. */
  take(method: string): McpNotification | undefined {
    let at = this.#next.get(method) ?? 0;
    while (at < this.all.length && this.all[at].method !== method) at++;
    this.#next.set(method, Math.min(at + 1, this.all.length));
    return this.all[at];
  }

  /** Rejects every waiter, and says whether there was one. */
  fail(error: unknown): boolean {
    const waiters = [...this.waiters];
    for (const { reject } of waiters) reject(error);
    return waiters.length > 0;
  }
}
