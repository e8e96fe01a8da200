import { MAX_WAITING } from './limits.js';
import { idKey, lineOf, type Message } from './wire.js';

/** The one answer that a request of the client's is owed. */
export interface Reply {
  /** Why the request cannot be taken. */
  refusal?: string;
  /** Only the first counts. */
  send(text: string): Promise<void> | undefined;
  isDone(): boolean;
  cancelled(): AbortSignal;
}

/** Answers go back as their requests came: those of a batch together, whether they are the server's or ours. */
export class Replies {
  /** How to cancel each open request, by its id. */
  private readonly owed = new Map<string, () => void>();

  constructor(private readonly toClient: (line: string) => Promise<void>) {}

  get count(): number {
    return this.owed.size;
  }

  /** For each message, its reply if it is owed one. */
  open(messages: readonly Message[], isBatch: boolean): (Reply | undefined)[] {
    const isOwed = ({ method, id, flaw, value }: Message): boolean =>
      method === undefined ? flaw !== undefined && !('result' in value || 'error' in value) : id !== undefined;
    const texts: string[] = [];
    let left = messages.filter(isOwed).length;
    const finish = (text?: string): Promise<void> | undefined => {
      if (text !== undefined) texts.push(text);
      return --left === 0 && texts.length > 0 ? this.toClient(lineOf(texts, isBatch)) : undefined;
    };
    return messages.map((message) => (isOwed(message) ? this.replyTo(message, finish) : undefined));
  }

  cancel(id: string): boolean {
    const cancel = this.owed.get(idKey(id));
    cancel?.();
    return cancel !== undefined;
  }

  private replyTo({ id = 'null' }: Message, finish: (text?: string) => Promise<void> | undefined): Reply {
    const key = idKey(id);
    // An answer could otherwise be guarded as the other request's.
    if (this.owed.has(key) || this.owed.size >= MAX_WAITING) {
      const refusal = this.owed.has(key) ? 'has the id of an open request' : `comes while ${MAX_WAITING} others wait`;
      return { refusal, send: finish, isDone: () => false, cancelled: () => AbortSignal.abort() };
    }
    let isDone = false;
    let control: AbortController | undefined;
    const send = (text?: string): Promise<void> | undefined => {
      if (isDone) return undefined;
      isDone = true;
      this.owed.delete(key);
      return finish(text);
    };
    this.owed.set(key, () => {
      void send();
      control?.abort();
    });
    const cancelled = (): AbortSignal => {
      control ??= new AbortController();
      return control.signal;
    };
    return { send, isDone: () => isDone, cancelled };
  }
}
