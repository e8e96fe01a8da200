import { MAX_MESSAGE_BYTES } from './limits.js';

const LINE_FEED = 10;
export const TOO_LONG = Symbol('too long');

/** The lines of a stream that are not blank. One over the limit is announced as soon as it gets there, and never kept. */
export async function* linesOf(stream: AsyncIterable<Buffer>): AsyncGenerator<string | typeof TOO_LONG> {
  let parts: Buffer[] = [];
  let size = 0;
  const take = (): string => {
    const line = Buffer.concat(parts).toString().trim();
    [parts, size] = [[], 0];
    return line;
  };
  for await (const chunk of stream) {
    for (let start = 0; start < chunk.length; ) {
      const found = chunk.indexOf(LINE_FEED, start);
      const end = found < 0 ? chunk.length : found;
      const didFit = size <= MAX_MESSAGE_BYTES;
      size += end - start;
      if (size <= MAX_MESSAGE_BYTES) parts.push(chunk.subarray(start, end));
      else if (didFit) {
        parts = [];
        yield TOO_LONG;
      }
      const line = found < 0 ? '' : take();
      if (line) yield line;
      start = end + 1;
    }
  }
  const last = take();
  if (last) yield last;
}
