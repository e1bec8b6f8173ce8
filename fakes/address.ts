import type { Target } from "../wire/route.ts";

/** Where a fake model is to listen. */
export interface ModelListenOptions {
  /** The port on 127.0.0.1. @default a free one */
  port?: number;
  /** The largest request body; a larger one gets a 413. @default 256 MiB */
  maxBodyBytes?: number;
}

/** Where a fake model listens, until it is closed. */
export interface ModelAddress {
  /** The origin, such as `http://127.0.0.1:4010`. */
  url: string;
  /** Variables that point SDKs here, with keys in place of any real ones. */
  env: Record<string, string>;
}

/** The variables that name a base URL, and the path that each SDK wants in it. */
const BASE_URLS = {
  OPENAI_BASE_URL: "/v1",
  OPENAI_API_BASE: "/v1",
  AZURE_OPENAI_ENDPOINT: "",
  ANTHROPIC_BASE_URL: "",
  GOOGLE_GEMINI_BASE_URL: "",
  GOOGLE_VERTEX_BASE_URL: "",
  AWS_ENDPOINT_URL_BEDROCK_RUNTIME: "",
  CO_API_URL: "",
  GROQ_BASE_URL: "",
};

const KEYS = [
  "OPENAI_API_KEY",
  "AZURE_OPENAI_API_KEY",
  "ANTHROPIC_API_KEY",
  "GEMINI_API_KEY",
  "GOOGLE_API_KEY",
  "GOOGLE_GENERATIVE_AI_API_KEY",
  "AWS_ACCESS_KEY_ID",
  "AWS_SECRET_ACCESS_KEY",
  "CO_API_KEY",
  "GROQ_API_KEY",
  "MISTRAL_API_KEY",
];

/** The address of a model that listens at `url`. */
export function addressOf(url: string, apiKey = "unused"): ModelAddress {
  const env: Record<string, string> = { AWS_REGION: "us-east-1" };
  for (const [name, path] of Object.entries(BASE_URLS)) env[name] = url + path;
  for (const name of KEYS) env[name] = apiKey;
  return { url, env };
}

/**
 * Adds the `/v1` that the AI SDK expects to find in `ANTHROPIC_BASE_URL` and
 * Anthropic's own SDK adds itself, so that one value serves both.
 */
export function completeUrl({ url, headers }: Target): URL {
  const isBare = /^\/(?:messages|files|models)(?:\/|$)/.test(url.pathname) &&
    headers.get("anthropic-version") !== null;
  return isBare ? new URL(`/v1${url.pathname}${url.search}`, url) : url;
}
