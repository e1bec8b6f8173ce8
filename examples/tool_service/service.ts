/** A small billing service on loopback, with the habits of a real one. */

export interface Service extends AsyncDisposable {
  url: string;
  /** Each request, as `POST /refunds`. */
  log: string[];
  /** The refunds that were paid, by idempotency key. */
  refunds: Map<string, object>;
}

export interface ServiceOptions {
  token: string;
  /** How many refunds are paid and then answered with a 503 all the same. */
  lostAnswers?: number;
}

export function startService(
  { token, lostAnswers = 0 }: ServiceOptions,
): Service {
  const log: string[] = [];
  const refunds = new Map<string, object>();
  let polls = 0;

  async function handle(request: Request): Promise<Response> {
    const { pathname } = new URL(request.url);
    const route = `${request.method} ${pathname}`;
    log.push(route);
    if (request.headers.get("authorization") !== `Bearer ${token}`) {
      return new Response("Bad token", { status: 401 });
    }
    switch (route) {
      case "POST /refunds": {
        const key = request.headers.get("idempotency-key") ??
          crypto.randomUUID();
        const refund = refunds.get(key) ??
          { id: `re_${refunds.size + 1}`, ...await request.json() };
        refunds.set(key, refund);
        return lostAnswers-- > 0
          ? new Response("Try again", { status: 503 })
          : Response.json(refund);
      }
      case "POST /exports":
        return Response.json({ id: "job_1" }, { status: 202 });
      case "GET /exports/job_1":
        return Response.json({ state: ++polls < 3 ? "running" : "done" });
      case "GET /invoices/small":
        return Response.json({ lines: ["Tea"] });
      case "GET /invoices/huge":
        return Response.json({ lines: Array(50_000).fill("Tea") });
      case "GET /invoices/broken":
        return new Response("Out of order", { status: 500 });
      default:
        return new Response("No such thing", { status: 404 });
    }
  }

  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    handle,
  );
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    log,
    refunds,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
