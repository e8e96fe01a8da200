import type { ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import type { Judged } from '../detect/second-stage.js';
import { packageRoot } from '../platform/places.js';
import { type Installed, REINSTALL } from './record.js';

// The other end is src/resident/model-helper.ts.

export interface Failure {
  error: string;
  fix?: string;
}

/** An `error` means that nothing is known: it never stands for a clean result. */
export type Judgement = Judged | Failure;

export const TOO_LATE: Failure = { error: 'it did not answer in time' };

/** A classifier's scores for an honest sentence and for an attack. */
export interface Trial {
  scores?: [honest: number, attack: number];
}

/** The first message is `open`: the path of a record, or a model that is not yet on record. */
export type Question = { open: string | Installed } | { text: string; until: number } | { trial: true };

const NODE_FLAGS = ['--max-semi-space-size=2'];
const LONGEST_LOAD_MS = 120_000;
/** A helper stops between passages when time is up. One that says nothing for this much longer hangs. */
const GRACE_MS = 5000;

interface Waiting {
  patience: number;
  settle(answer: object): void;
}

/** A process that holds the model, so that a crash or a hang in native code costs only its opinion. It answers in order. */
export class Helper {
  /** Set once it is of no more use. */
  failure: Failure | undefined;
  private readonly child: ChildProcess;
  private readonly waiting: Waiting[] = [];
  private watch: NodeJS.Timeout | undefined;
  private readonly stopAtExit = (): void => this.stop();

  constructor(open: string | Installed) {
    const { fork }: typeof import('node:child_process') = require('node:child_process');
    this.child = fork(join(packageRoot(), 'dist/model-helper.cjs'), {
      cwd: '/',
      env: {},
      execArgv: NODE_FLAGS,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.child
      .on('message', (answer: object) => {
        this.waiting.shift()?.settle(answer);
        this.watchNext();
      })
      .on('error', ({ message }) => this.stop({ error: `its process failed: ${message}`, fix: 'try again' }))
      .on('exit', (status, signal) =>
        this.stop({ error: `its process ended with ${signal ?? `status ${status}`}`, fix: REINSTALL }),
      );
    this.child.unref();
    this.child.channel?.unref();
    process.once('exit', this.stopAtExit);
    const settle = (answer: object): void => void ('error' in answer && this.stop(answer as Failure));
    this.ask({ open }, { patience: LONGEST_LOAD_MS, settle });
  }

  /** `until` is by `Date.now()`. The caller keeps the time, and with it this process alive. */
  judge(text: string, until: number): Promise<Judgement> {
    const patience = until - Date.now() + GRACE_MS;
    return new Promise((done) =>
      this.ask({ text, until }, { patience, settle: (answer) => done(answer as Judgement) }),
    );
  }

  /** Runs the model on short texts, and on one of its greatest length. */
  trial(): Promise<Trial | Failure> {
    this.child.ref();
    return new Promise((settle) => this.ask({ trial: true }, { patience: LONGEST_LOAD_MS, settle }));
  }

  stop(failure: Failure = { error: 'it was stopped' }): void {
    if (this.failure) return;
    this.failure = failure;
    clearTimeout(this.watch);
    process.off('exit', this.stopAtExit);
    this.child.kill('SIGKILL');
    for (const { settle } of this.waiting.splice(0)) settle(failure);
  }

  private ask(question: Question, waiting: Waiting): void {
    if (this.failure) {
      waiting.settle(this.failure);
      return;
    }
    if (this.waiting.push(waiting) === 1) this.watchNext();
    // A process that is gone says why by its exit.
    this.child.send?.(question, () => undefined);
  }

  private watchNext(): void {
    clearTimeout(this.watch);
    const [next] = this.waiting;
    if (next) this.watch = setTimeout(() => this.stop({ error: 'it hung', fix: REINSTALL }), next.patience).unref();
  }
}

/** Loads a model in a helper of its own, and runs it once. */
export async function tryModel(open: string | Installed): Promise<Trial | Failure> {
  const helper = new Helper(open);
  return helper.trial().finally(() => helper.stop());
}
