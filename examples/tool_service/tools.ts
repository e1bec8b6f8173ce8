/** The code under test: an application's AI SDK tools for the billing service. */
import { tool, type ToolSet } from "ai";
import { z } from "zod";

export interface BillingOptions {
  url: string;
  token: string;
  sleep(ms: number): Promise<void>;
}

type Kind = "auth" | "notFound" | "unavailable" | "tooLarge";

export class BillingError extends Error {
  constructor(readonly kind: Kind) {
    super(`Billing failed: ${kind}`);
  }
}

const MAX_ATTEMPTS = 3;
const MAX_BYTES = 64 * 1024;

export function billingTools({ url, token, sleep }: BillingOptions): ToolSet {
  async function send(path: string, post?: { key: string; body: object }) {
    const headers = new Headers({ authorization: `Bearer ${token}` });
    if (post) headers.set("idempotency-key", post.key);
    for (let attempt = 1;; attempt++) {
      const response = await fetch(url + path, {
        method: post ? "POST" : "GET",
        headers,
        body: post && JSON.stringify(post.body),
      });
      if (response.ok) return readJson(response);
      await response.body?.cancel();
      if (response.status < 500) {
        throw new BillingError(response.status === 401 ? "auth" : "notFound");
      }
      if (attempt === MAX_ATTEMPTS) throw new BillingError("unavailable");
      await sleep(500 * 2 ** attempt);
    }
  }

  const byId = z.object({ id: z.string() });
  return {
    refund: tool({
      inputSchema: z.object({ cents: z.int().positive(), note: z.string() }),
      needsApproval: ({ cents }) => cents > 10_000,
      execute: (body, { toolCallId: key }) => send("/refunds", { key, body }),
    }),
    startExport: tool({
      inputSchema: z.object({}),
      execute: (body, { toolCallId: key }) => send("/exports", { key, body }),
    }),
    getExport: tool({
      inputSchema: byId,
      execute: ({ id }) => send(`/exports/${encodeURIComponent(id)}`),
    }),
    getInvoice: tool({
      inputSchema: byId,
      execute: ({ id }) => send(`/invoices/${encodeURIComponent(id)}`),
    }),
  };
}

/** Reads no more than would be sensible to show a model. */
async function readJson(response: Response): Promise<unknown> {
  const chunks: BlobPart[] = [];
  let length = 0;
  for await (const chunk of response.body!) {
    length += chunk.length;
    if (length > MAX_BYTES) throw new BillingError("tooLarge");
    chunks.push(chunk);
  }
  return JSON.parse(await new Blob(chunks).text());
}
