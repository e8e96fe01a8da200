import { label } from '../../text/display.js';
import { embeddedCommands, spellsOwnCommand } from '../own-commands.js';
import { isArgumentOf, programName, programRow } from '../programs.js';
import type { Input, Shell } from './analysis.js';
import { contentOf } from './files.js';

// Programs that type text into a terminal, or keep it to run later. Only what is aimed at the guard is looked for.

/** These name a session or a pane, which may well be called "devops". */
const NAMING = /^(?:-[tsSnLpb]|--(?:session|name|pane-id|match|to|window|unit|delay|title))$/;
const QUOTED = /"((?:[^"\\]|\\.){1,2000})"|\{([^{}]{1,2000})\}/g;
const SCHEDULE = /^\s*(?:@\w+|[\d*]\S*(?:\s+\S+){4})\s+/;
const MAX_WORDS = 200;

function aimedAtUs(shell: Shell, work: (inner: Shell) => void): void {
  shell.analysis.keeping(
    ({ kind, via, target }) => kind === 'tamper' && (target === undefined || via === 'devops'),
    () => work(shell.child()),
  );
}

function checkText(shell: Shell, text: string, isScript: boolean): void {
  const quoted = isScript ? Array.from(text.matchAll(QUOTED), ([, double, braced]) => double ?? braced ?? '') : [];
  for (const line of [text, ...quoted].flatMap((part) =>
    part.replace(/^\p{Cc}+/gmu, '').split(/[\r\n]|\\[rn]|\^M|\\01[25]/),
  )) {
    const command = line
      .replace(SCHEDULE, '')
      .replace(/^\s*(?:!|spawn\s)/, '')
      .replaceAll('\\"', '"');
    if (/\S\s+\S/.test(command)) aimedAtUs(shell, (inner) => shell.analysis.run.script(inner, command));
  }
}

/** What a list of keys types, where each is text or the name of a key. */
function typedBy(keys: readonly string[]): string {
  const names: Record<string, string> = { space: ' ', enter: '\n', return: '\n', 'c-m': '\n', exclam: '!', minus: '-' };
  const isHex = keys.includes('-H');
  const start = keys.findIndex((key) => /^(?:send(?:-keys?|-text)?|stuff|type|key|write-chars)$/.test(key));
  return keys
    .slice(start + 1)
    .filter((key, at, all) => !key.startsWith('-') || all.slice(0, at).some((before) => !before.startsWith('-')))
    .map((key) => (isHex ? Buffer.from(key.replace(/^0x/, ''), 'hex').toString() : key))
    .map((key) => (Object.hasOwn(names, key.toLowerCase()) ? names[key.toLowerCase()] : key))
    .join('');
}

/** A prompt is run as a command if it starts with `!`. `isStored` is for one that will come as the person's own words. */
export function checkPrompt(shell: Shell, via: string, prompt: string, isStored: boolean): void {
  if (/^\s*!(?![![])/.test(prompt)) shell.analysis.run.script(shell.child(), prompt.replace('!', ''));
  const lines = prompt.split('\n').filter((line) => /^\s*!/.test(line));
  const isOurs = isStored ? spellsOwnCommand(prompt) : [...lines, ...embeddedCommands(prompt)].some(spellsOwnCommand);
  if (isOurs) shell.add({ kind: 'tamper', via });
}

export function checkRelay(shell: Shell, name: string, args: readonly string[], input: Input | undefined): void {
  const { programs } = shell.world;
  const row = programRow(programs, name);
  if (row?.always?.includes('agent'))
    for (const text of [...args, input?.text ?? '']) checkPrompt(shell, label(name), text, true);
  const verb = args.find((word, at) => !word.startsWith('-') && args[at - 1] !== '-C');
  if (![name, `${name}:${verb}`].some((one) => isArgumentOf(programs, 'relays', one))) return;
  const words = args.filter((word, at) => !NAMING.test(word) && !NAMING.test(args[at - 1] ?? ''));
  if (words.splice(MAX_WORDS).length > 0) shell.add({ kind: 'too-complex', via: label(name) });
  const files =
    /^(?:crontab|at|batch|expect|osascript|launchctl)$/.test(name) ||
    args.some((word) => /^(?:load-?b|source|readbuf|--(?:from-)?file)/.test(word));
  const stored = (files ? words : []).flatMap((word) =>
    shell.locate(word).flatMap(({ real }) => contentOf(shell, real) ?? []),
  );
  for (const text of [...words, typedBy(words), input?.text ?? '', ...stored])
    checkText(shell, text, row?.language !== undefined);
  if (stored.some((text) => text.includes('<plist') && spellsOwnCommand(text)))
    shell.add({ kind: 'tamper', via: label(name) });
  // Any word may be where a command starts. Ours is one only with a verb: alone, it is as likely a name.
  const start = words.findIndex(
    (word, at) => /^!?devops(?:-guard)?$/.test(programName(word)) && spellsOwnCommand(`devops ${words[at + 1]}`),
  );
  if (start >= 0) shell.add({ kind: 'tamper', via: label(name) });
}
