import type { Problem } from '../text/problem.js';
import type { Line } from './wire.js';

/** Requests that the server will not answer, though it may answer others. */
export interface Undelivered {
  ids: readonly string[];
  problem: Problem;
}

/** A way to a server. It moves text, and judges none. */
export interface Link {
  /** Throws a Problem when the server is lost. The server is kept waiting while this is not read. */
  received: AsyncIterable<string | Undelivered>;
  /** `inputSchema` is that of the tool being called, which can ask for arguments to be repeated in headers. */
  send(line: Line, inputSchema?: unknown): void;
  /** Leaves no process or connection behind. */
  close(): Promise<void>;
}
