import { headerPairs, type HttpRequest } from "../internal/http/handler.ts";
import type { Transfer } from "../internal/http/transfer.ts";
import type { ModelRequest } from "../protocols/conversation.ts";
import type { Exchange } from "../protocols/exchange.ts";
import type { RequestBody } from "../protocols/read_body.ts";
import type { ReceivedRequest } from "./received_request.ts";

/** A request, with who it is for and what its body holds. */
export interface OpenedRequest extends Omit<RequestBody, "content"> {
  incoming: HttpRequest;
  /** Absent if the route is unknown. */
  exchange?: Exchange;
}

const NO_REQUEST: ModelRequest = {
  model: "",
  turns: [],
  tools: [],
  settings: {},
  stream: false,
};

const TRANSFER = Symbol("transfer");
// With a getter of its own, each request would be a hash table, slow to every rule.
const OUTCOME: PropertyDescriptor = {
  configurable: true,
  enumerable: true,
  get(this: ReceivedRequest & { [TRANSFER]: Pick<Transfer, "state"> }) {
    return this.problem === undefined ? this[TRANSFER].state : "refused";
  },
};

/** A request as scripts and tests see it, whose outcome follows its transfer. */
export function describeRequest(
  { incoming, exchange, body }: OpenedRequest,
  transfer: Pick<Transfer, "state">,
): ReceivedRequest {
  const { method, url, body: content } = incoming;
  const { model, turns, tools, settings, stream } =
    exchange?.codec.decodeRequest(exchange.call) ?? NO_REQUEST;
  const fields = Object.fromEntries(headerPairs(incoming));
  const request: Omit<ReceivedRequest, "outcome"> = {
    protocol: exchange?.protocol,
    dialect: exchange?.call.dialect.name,
    operation: exchange?.call.operation,
    model,
    turns,
    tools,
    settings,
    stream,
    raw: { method, url: url.href, headers: fields, body, content },
  };
  Object.defineProperty(request, TRANSFER, { value: transfer });
  return Object.defineProperty(request, "outcome", OUTCOME) as ReceivedRequest;
}
