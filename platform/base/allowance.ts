/** A node's share of what a rate limit allows in its present window. */
export interface Allowance {
  granted: number;
  /** What is left for later shares. */
  remaining: number;
  endsInMs: number;
}

/** A node's request for such a share. `most` is the limit. */
export interface Share {
  key: string;
  wanted: number;
  most: number;
  windowMs: number;
}
