/** The parts of a request that a normaliser may change. */
export interface ComparedRequest {
  /** In upper case. */
  method: string;
  /** The whole URL, with credentials already replaced. */
  url: string;
  /** Parsed JSON, other text, bytes, or `undefined` if there is none. */
  body: unknown;
}

/** How a request finds its recording. Each option applies to both sides. */
export interface MatchOptions {
  /** What has to be equal. @default ["method", "url", "body"] */
  on?: ("method" | "url" | "body")[];
  /**
   * JSON paths in the body that may differ, such as `metadata.sent_at` or
   * `messages[*].id`. `*` is any one key or index, and `**` any number.
   */
  ignorePaths?: string[];
  /** Query parameters that may differ. Credentials always may. */
  ignoreQuery?: string[];
  /**
   * Request headers that are stored and have to be equal, by name or `*`
   * pattern. With `"recorded"`, whichever the cassette holds have to be.
   */
  headers?: string[] | "recorded";
  /**
   * Ids that the client makes up, by JSON path, or by a pattern for anywhere in
   * the URL and the body's strings. They may differ from the recorded ones so
   * long as they correspond one to one, and a response that echoes one gets the
   * new value.
   */
  ids?: (string | RegExp)[];
  /** Whether requests must come in the order of the file. @default false */
  ordered?: boolean;
  /**
   * Which of a request's recordings plays again once all have played.
   * @default none; the request fails
   */
  repeat?: "first" | "last";
  /** Rewrites a request before it is compared. What is stored is unchanged. */
  normalize?: (request: ComparedRequest) => ComparedRequest;
}
