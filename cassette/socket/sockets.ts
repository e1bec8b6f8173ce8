import type { Clock } from "../../runtime/clock.ts";
import { outsideFetchContext } from "../../runtime/fetch_context.ts";
import { previewPair } from "../../wire/printable.ts";
import { CassetteError, type CassetteErrorReason } from "../cassette_error.ts";
import { type Body, NO_BODY } from "../format/body.ts";
import type { StoredRequest, WsInteraction } from "../format/document.ts";
import { differencesInKey, fitsMasked } from "../match/compare.ts";
import type { Fingerprinter } from "../match/fingerprint.ts";
import type { Plan } from "../plan.ts";
import {
  ABNORMAL_CLOSURE,
  CassetteSocket,
  type Payload,
  type Peer,
  type SocketEvents,
} from "./cassette_socket.ts";
import {
  handshakeHeaders,
  recordSocket,
  type SocketConstructor,
  type SocketRecording,
  toFrameContent,
} from "./record_socket.ts";
import { SocketReplay } from "./replay_socket.ts";

/** What the sockets share with the rest of their cassette. */
export interface SocketsOptions {
  path: string;
  plan: Plan;
  fingerprinter: Fingerprinter;
  upstream?: SocketConstructor;
  /** Records and waits offsets. Without it there are none. */
  clock?: Clock;
  /** Where misses go, for closing to throw. */
  failures: CassetteError[];
}

/** The WebSocket connections of one cassette. */
export class Sockets {
  readonly #options: SocketsOptions;
  readonly #recorded: readonly WsInteraction[];
  readonly #replays = new Map<WsInteraction, SocketReplay>();
  readonly #recordings: SocketRecording[] = [];
  readonly #open: [CassetteSocket, closed: Promise<unknown>][] = [];
  readonly #work = new Set<Promise<unknown>>();
  #connecting: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(options: SocketsOptions) {
    const { mode, file } = options.plan;
    this.#options = options;
    const replays = mode === "none" || mode === "new_episodes";
    this.#recorded = replays ? file?.document.ws ?? [] : [];
  }

  /** Does what `new WebSocket` does. */
  connect(address: string | URL, ...rest: unknown[]): CassetteSocket {
    const { path, plan, upstream = globalThis.WebSocket } = this.#options;
    if (this.#closed) {
      const message =
        `Cannot connect through "${path}": the cassette is closed`;
      throw new CassetteError("bypassed", path, message);
    }
    if (plan.mode !== "none" && upstream === undefined) {
      throw new TypeError(
        `Cannot record a WebSocket to "${path}": this runtime has none\n` +
          'Set the option WebSocket, for one to the class of the "ws" package',
      );
    }
    const url = new URL(address).href.replace(/^http/, "ws");
    const socket = new CassetteSocket(url, (events) => {
      // One at a time, so that connections to one URL play in order.
      const peer = this.#connecting.then(() =>
        this.#peer(upstream, [url, ...rest], events)
      )
        .catch((error) => refuse(events, error));
      return this.#connecting = peer;
    }, (work) => {
      this.#work.add(work);
      work.finally(() => this.#work.delete(work));
    });
    this.#open.push([
      socket,
      new Promise((resolve) => socket.addEventListener("close", resolve)),
    ]);
    return socket;
  }

  /** Closes what is open, and gives what was recorded, not yet redacted. */
  async close(): Promise<WsInteraction[]> {
    this.#closed = true;
    while (this.#work.size > 0 && this.#recordings.length === 0) {
      await Promise.all(this.#work);
    }
    for (const [socket] of this.#open) socket.close();
    await Promise.all(this.#open.map(([, closed]) => closed));
    await Promise.all(this.#work);
    return this.#recordings.map(({ interaction }) => interaction);
  }

  /** The error for the first connection or frame that the client left out. */
  unplayed(): CassetteError | undefined {
    const { path, plan, fingerprinter: { redactor } } = this.#options;
    for (const [i, interaction] of this.#recorded.entries()) {
      const replay = this.#replays.get(interaction);
      if (replay !== undefined && replay.unsent === undefined) continue;
      const left = replay
        ? `frame ${replay.unsent! + 1} of connection ${i + 1} was never sent`
        : `connection ${i + 1} was never opened`;
      return new CassetteError(
        "unplayed",
        path,
        `Cannot finish cassette "${path}": ${left}\n  ${
          redactor.url(interaction.uri)
        }\n` +
          plan.remedy(
            "If that is intended, set allowUnplayed or record it again",
          ),
      );
    }
  }

  async #peer(
    upstream: SocketConstructor,
    args: [string, ...unknown[]],
    events: SocketEvents,
  ): Promise<Peer> {
    const { plan, fingerprinter, clock } = this.#options;
    const [uri, ...rest] = args;
    const live = {
      method: "CONNECT",
      uri,
      headers: handshakeHeaders(rest),
      body: NO_BODY,
    };
    const { url } = await fingerprinter.safely(live);
    for (const interaction of this.#recorded) {
      if (this.#replays.has(interaction)) continue;
      if (
        (await fingerprinter.of({ ...live, uri: interaction.uri })).url !== url
      ) continue;
      const check = (index: number, sent: Payload) =>
        this.#checkFrame(interaction, index, {
          ...live,
          body: toFrameContent(sent).body,
        });
      const replay = new SocketReplay(interaction, events, check, clock);
      this.#replays.set(interaction, replay);
      return replay;
    }
    if (plan.mode === "none") {
      throw plan.file
        ? this.#fail(
          "mismatch",
          "a WebSocket",
          `no unplayed connection has its URL\n  ${url}`,
        )
        : this.#fail(
          "missing",
          "a WebSocket",
          `the file does not exist\n  ${url}`,
        );
    }
    const recording = outsideFetchContext(() =>
      recordSocket(upstream, args, events, clock)
    );
    this.#recordings.push(recording);
    return recording;
  }

  async #checkFrame(
    { frames }: WsInteraction,
    index: number,
    sent: StoredRequest,
  ): Promise<CassetteError | undefined> {
    const { fingerprinter } = this.#options;
    const what = `WebSocket frame ${index + 1}`;
    const body: Body | undefined = frames[index]?.body;
    if (body === undefined) {
      return this.#fail("exhausted", what, "the recorded client sent no more");
    }
    const recorded = await fingerprinter.of({ ...sent, body });
    const pieces = recorded.key.split(fingerprinter.redactor.replacement);
    const { key } = await fingerprinter.of(sent);
    if (
      key === recorded.key || (pieces.length > 1 && fitsMasked(pieces, key))
    ) {
      return undefined;
    }
    const [difference] = differencesInKey(
      recorded,
      await fingerprinter.safely(sent),
    );
    if (difference === undefined) return undefined;
    const [left, right] = previewPair(difference.left, difference.right);
    return this.#fail(
      "mismatch",
      what,
      `the message differs\n  ${difference.path || "content"}\n` +
        `    recorded: ${left}\n    received: ${right}`,
    );
  }

  #fail(reason: CassetteErrorReason, what: string, why: string): CassetteError {
    const { path, plan, failures } = this.#options;
    const message = `Cannot replay ${what} of "${path}": ${why}\n` +
      plan.remedy("If that is intended, record it again");
    const error = new CassetteError(reason, path, message);
    failures.push(error);
    return error;
  }
}

/** A connection that failed before it began, and so takes nothing. */
function refuse(events: SocketEvents, error: Error): Peer {
  const close = () => events.close(ABNORMAL_CLOSURE, "", error);
  close();
  return { send: close, close };
}
