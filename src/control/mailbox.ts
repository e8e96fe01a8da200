import { randomHex, sha256Hex } from '../crypto/digest.js';
import { type Folder, record, STATE_VERSION } from '../platform/folder.js';
import type { SignedCommand } from '../state/commands.js';
import { isObject, type JsonObject, parseObject } from '../text/json.js';
import { Problem } from '../text/problem.js';
import { COMMAND, COMMANDS_PER_POLL, MAX_LIFE_MINUTES, misfit, TOKEN } from './wire.js';

const MAX_COMMANDS = 2000;
const MAX_WORKSTATIONS = 1000;

export interface Posted {
  command: SignedCommand;
  /** When the relay took it, in milliseconds. */
  received: number;
  ack?: JsonObject;
}

function fileOf(kind: 'commands' | 'reports', name: string): string {
  return `${kind}/${sha256Hex(name)}.json`;
}

/** What a relay holds. Each change is on disk before it is answered. */
export class Mailbox {
  readonly token: string;
  /** Files that could not be read at the start. They are left as they are. */
  readonly damaged: string[] = [];
  /** By id, the oldest first. */
  private readonly posted = new Map<string, Posted>();

  constructor(private readonly folder: Folder) {
    if (!folder.stat('token')) folder.create('token', `${randomHex(32)}\n`);
    this.token = folder.read('token')?.trim() ?? '';
    if (!TOKEN.test(this.token))
      throw new Problem(`${folder.path}/token is not one word of 32 to 512 characters`, 'delete it to get a new one');
    const stored = folder.list('commands').flatMap((name) => (name.endsWith('.json') ? this.load(name) : []));
    for (const entry of stored.sort((a, b) => a.received - b.received)) this.posted.set(entry.command.id, entry);
  }

  find(id: string): Posted | undefined {
    return this.posted.get(id);
  }

  waiting(persona: string | undefined): SignedCommand[] {
    return [...this.posted.values()]
      .filter(({ command, ack }) => !ack && command.persona_id === (persona ?? command.persona_id))
      .slice(0, COMMANDS_PER_POLL)
      .map(({ command }) => command);
  }

  /** False if it is full of commands that still wait. */
  post(command: SignedCommand): boolean {
    for (const [id, { ack, received, command: held }] of this.posted) {
      const isDone = ack !== undefined || Date.parse(held.expires_at) < Date.now();
      if (Date.now() - received > MAX_LIFE_MINUTES * 60_000 || (isDone && this.posted.size >= MAX_COMMANDS)) {
        this.folder.remove(fileOf('commands', id));
        this.posted.delete(id);
      }
    }
    if (this.posted.size >= MAX_COMMANDS) return false;
    this.save({ command, received: Date.now() });
    return true;
  }

  /** The first acknowledgement stands. */
  acknowledge(entry: Posted, ack: JsonObject): void {
    if (!entry.ack) this.save({ ...entry, ack });
  }

  report(persona: string): JsonObject | undefined {
    const report = parseObject(this.folder.read(fileOf('reports', persona)))?.report;
    return isObject(report) ? report : undefined;
  }

  /** False if there is no room for one more workstation. */
  saveReport(persona: string, report: JsonObject): boolean {
    const file = fileOf('reports', persona);
    if (!this.folder.stat(file) && this.folder.list('reports').length >= MAX_WORKSTATIONS) {
      for (const name of this.folder.list('reports').map((entry) => `reports/${entry}`))
        if (Date.now() - (this.folder.stat(name)?.modified ?? 0) > MAX_LIFE_MINUTES * 60_000) this.folder.remove(name);
      if (this.folder.list('reports').length >= MAX_WORKSTATIONS) return false;
    }
    this.folder.replace(file, record({ report }));
    return true;
  }

  private save(entry: Posted): void {
    this.folder.replace(fileOf('commands', entry.command.id), record(entry));
    this.posted.set(entry.command.id, entry);
  }

  private load(name: string): Posted[] {
    const { v, ...entry } = parseObject(this.folder.read(`commands/${name}`)) ?? {};
    if (v === STATE_VERSION && typeof entry.received === 'number' && !misfit(COMMAND, entry.command))
      return [entry as unknown as Posted];
    this.damaged.push(`${this.folder.path}/commands/${name}`);
    return [];
  }
}
