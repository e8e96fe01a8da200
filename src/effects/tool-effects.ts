import { label } from '../text/display.js';
import { stringsIn } from '../text/json.js';
import { argumentsOf } from './arguments.js';
import type { Effect, ToolCall } from './effect.js';
import { effectOfRead } from './file-effects.js';
import { pathIn } from './loose-arguments.js';
import { locate } from './paths.js';
import { reach } from './shell/network-roles.js';
import { runPowerShell } from './shell/scripts.js';
import { analyse, runCommandLine } from './shell/walk.js';
import { UNKNOWN } from './unknown.js';
import type { World } from './world.js';

export function shellEffects(world: World, { name, input, cwd }: ToolCall): Effect[] {
  const folders = argumentsOf(input, 'folder');
  // Copilot types into a running shell, with keys named in braces.
  const typed =
    typeof input.input === 'string' && /^write_bash$/i.test(name) ? [input.input.replaceAll('{enter}', '\n')] : [];
  const commands = [...argumentsOf(input, 'command'), ...typed];
  // Some agents give one command as a list of words. The commands of a batch may share a shell, or each have their own.
  const isWords = Array.isArray(input.command);
  const runs = isWords || commands.length < 2 ? [commands] : [commands, ...commands.slice(1).map((one) => [one])];
  return [...new Set(folders.length > 0 ? folders : ['.'])].flatMap((folder) =>
    runs.flatMap((run) =>
      analyse(world, folder === '.' ? cwd : locate(world, cwd, folder).real, (shell) => {
        if (isWords) shell.analysis.run.words(shell, run);
        else if (/powershell/i.test(name)) for (const command of run) runPowerShell(shell, label(name), command);
        else for (const command of run) runCommandLine(shell, command);
      }),
    ),
  );
}

export function fetchEffects(world: World, call: ToolCall, via: string, urls: readonly string[]): Effect[] {
  const { method, body, data } = call.input;
  const sends =
    body !== undefined || data !== undefined || (typeof method === 'string' && !/^(?:GET|HEAD)$/i.test(method));
  return urls.map((url) =>
    /^file:/i.test(url) && URL.parse(url)?.host === ''
      ? effectOfRead(
          world,
          locate(world, call.cwd, pathIn({ key: '', text: url, isProse: false }) ?? UNKNOWN),
          via,
          true,
        )
      : reach(sends ? 'send' : 'fetch', via, url, stringsIn(call.input.headers)),
  );
}
