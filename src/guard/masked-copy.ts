import { posix } from 'node:path';
import { randomHex } from '../crypto/digest.js';
import { argumentsOf } from '../effects/arguments.js';
import type { Effect, ToolCall } from '../effects/effect.js';
import { record } from '../platform/folder.js';
import { parseObject } from '../text/json.js';
import { maskEnv } from '../text/mask-env.js';
import { MASKED } from '../text/placeholders.js';
import type { SessionContext } from './context.js';
import type { CallEvent } from './events.js';

const ENV_FILE = /^(?:\.env(?:\.[\w.-]+)?|[\w.-]+\.env|\.dev\.vars)$/i;
const COPY = /\/\.workflow\/state\/sessions\/[^/]+\/(masked\/\w+\.txt)$/;

export const MASK_NOTE = `devops showed a masked copy of this file. ${MASKED} stands for a value or comment that is intact in the real file, and cannot be written back. A shell command can append a line; reading a real value needs the user's approval.`;

/** A read that can go to a masked copy. */
export interface Maskable {
  /** The real file. */
  path: string;
  /** The call's argument that names it. */
  argument: string;
  /** Where the copy would be, in the session's state. */
  name: string;
  text: string;
}

export function isMaskedCopy(path: string | undefined): boolean {
  return COPY.test(path ?? '');
}

export function findMaskable(
  { call, redirects }: CallEvent,
  effects: readonly Effect[],
  { world }: SessionContext,
): Maskable | undefined {
  const argument = redirects && Object.hasOwn(redirects, call.name) ? redirects[call.name] : undefined;
  const [{ kind, target: path = '' } = {}, ...others] = effects;
  if (!argument || kind !== 'read-credentials' || others.length > 0 || !ENV_FILE.test(posix.basename(path)))
    return undefined;
  if (typeof call.input[argument] !== 'string' || argumentsOf(call.input, 'path').length !== 1) return undefined;
  // A replay has no disk to read from.
  const text = world.files.read(path) ?? (world.files.kind(path) === 'unknown' ? '' : undefined);
  return text === undefined ? undefined : { path, argument, text, name: `masked/${randomHex(8)}.txt` };
}

/** In the project, where an agent reads without asking. The state folder is private, and no call may write to it. */
export function writeMaskedCopy({ path, name, text }: Maskable, { store, session }: SessionContext): void {
  store.user.replace(`${session.folder}/${name}`, record({ path }));
  store.project.replace(`${session.folder}/${name}`, `${maskEnv(text).trimEnd()}\n\n# ${MASK_NOTE}\n`);
}

export function redirected(call: ToolCall, { argument, name }: Maskable, context: SessionContext): ToolCall['input'] {
  return { ...call.input, [argument]: `${context.store.project.path}/${context.session.folder}/${name}` };
}

/** Removes the copy that a call has read, and gives the call as the model made it. */
export function takeMaskedCopy(call: ToolCall, { store, session }: SessionContext): ToolCall {
  for (const [argument, value] of Object.entries(call.input)) {
    const name = typeof value === 'string' && value.length < 4096 ? COPY.exec(value)?.[1] : undefined;
    const path = name && parseObject(store.user.read(`${session.folder}/${name}`))?.path;
    if (typeof path !== 'string') continue;
    store.project.remove(`${session.folder}/${name}`);
    return { ...call, input: { ...call.input, [argument]: path } };
  }
  return call;
}
