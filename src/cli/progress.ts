import { visibleLine } from '../text/display.js';

/** Work that ends sooner shows nothing, and the line is drawn no more often. */
const PAUSE_MS = 100;

/** One line on stderr, on a terminal only. It needs no timer, since the work that it reports on never yields. */
export class Progress {
  private drawnAt = Date.now();
  private isShown = false;

  show(text: string): void {
    if (Date.now() - this.drawnAt >= PAUSE_MS) this.showNow(text);
  }

  showNow(text: string): void {
    const { stderr } = process;
    if (!stderr.isTTY || process.env.TERM === 'dumb') return;
    this.clear();
    stderr.write(visibleLine(text).slice(0, (stderr.columns || 80) - 1));
    this.drawnAt = Date.now();
    this.isShown = true;
  }

  /** For work whose size is not known in advance: call the result once for each item. */
  counter(text: (count: number) => string): () => void {
    let count = 0;
    return () => this.show(text(++count));
  }

  /** Call it before printing a result, which may go to the same terminal. */
  makeWay(): void {
    if (process.stdout.isTTY) this.clear();
  }

  clear(): void {
    if (this.isShown) process.stderr.write('\r\u001b[K');
    this.isShown = false;
  }
}

/** Takes the line away afterwards, also when the work fails. */
export async function withProgress<Result>(work: (progress: Progress) => Result | Promise<Result>): Promise<Result> {
  const progress = new Progress();
  try {
    return await work(progress);
  } finally {
    progress.clear();
  }
}

export function withProgressSync<Result>(work: (progress: Progress) => Result): Result {
  const progress = new Progress();
  try {
    return work(progress);
  } finally {
    progress.clear();
  }
}

/** Wraps what is called for each event of the log, so that the events are counted as they are read. */
export function countingEvents<Given extends unknown[], Kept>(
  progress: Progress,
  keep: (...given: Given) => Kept,
): (...given: Given) => Kept {
  const tick = progress.counter((count) => `reading the log, event ${count}`);
  return (...given) => {
    tick();
    return keep(...given);
  };
}
