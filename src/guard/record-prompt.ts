import type { SessionContext } from './context.js';
import type { Remarks } from './inspect-output.js';
import { joinRemarks, noteContent, noteFile } from './read-unhooked.js';
import { provenance } from './source.js';

const MAX_MENTIONS = 200;

/** Each way to read a mention: agents allow quotes, a line range and punctuation after the name. */
function mentionedPaths(prompt: string): string[] {
  const mentions = Array.from(prompt.matchAll(/(?<![\w@])@(?:"([^"\n]{1,1024})"|((?:\\ |\S){1,1024}))/g));
  const readings = mentions.flatMap(([, quoted, plain]) => {
    const typed = quoted ?? plain?.replaceAll('\\ ', ' ') ?? '';
    return [typed, typed.replace(/[.,;:!?)\]'"`]{1,8}$/, '').replace(/#L?\d+(?:-L?\d+)?$/, '')];
  });
  return [...new Set(readings)].filter(Boolean).slice(0, MAX_MENTIONS);
}

/** What the user types is trusted, but not all that arrives as a prompt was typed. */
export function recordPrompt(context: SessionContext, cwd: string, prompt: string): Remarks {
  if (prompt.includes('<task-notification>')) {
    return noteContent(context, provenance(context, 'subagent', 'task-notification', 'task-notification'), prompt);
  }
  return joinRemarks(mentionedPaths(prompt).map((path) => noteFile(context, cwd, path, 'mention')));
}
