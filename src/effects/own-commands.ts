// Our commands are for the person alone. One that is typed, stored or run under another name fires no hook of its own.
import { DOINGS } from './programs.js';

export const OPEN_TO_AGENTS = ['status', 'explain', 'scan', 'verify', 'doctor', 'help'];
/** Those that answer for the person or weaken the guard. */
const ANSWERS =
  'approve|reject|allow|deny|clear|trust|rotate-key|uninstall|operator|control|mcp\\W{1,60}accept|model\\W{1,60}(?:install|remove)';
const NAME = String.raw`(?<![\w.-])(?:devops(?:-guard)?(?:@[\w.^~-]{1,40})?|devops-guard/dist/cli\.js)`;
/** Also between the members of a list, in JSON or in a property list. */
const GAP = String.raw`(?:[\s"',\\]|</?string>){1,60}`;
const SPELLED = new RegExp(String.raw`(?<!\b(?:az|azure|oci) )${NAME}${GAP}(?:${ANSWERS})(?![\w-])`);
const CLAIM = /^c-[\da-f]{8}$/;
const RULE = new RegExp(`^(?:${DOINGS.join('|')}|run|tool|schedule|unknown-tool|send-secret|leave-sandbox)$`);
/** How Claude Code and Gemini mark a command in a skill or slash command. */
const EMBEDDED = /!`([^`]{1,2000})`|```!([^`]{1,8000})|!\{([^}]{1,2000})\}/g;

/** For text that is run, not read, so that a mention cannot be told from a use. */
export const spellsOwnCommand = (text: string): boolean => SPELLED.test(text);

export function embeddedCommands(text: string): string[] {
  return Array.from(text.matchAll(EMBEDDED), ([, inline, block, braced]) => inline ?? block ?? braced ?? '');
}

/** Whether arguments could only be meant for us, whatever the program is called. A verb alone is many programs'. */
export function areOwnArguments([verb = '', ...rest]: readonly string[]): boolean {
  const givesRationale = rest.some((word) => word.startsWith('--rationale'));
  if (/^(?:approve|reject)$/.test(verb))
    return givesRationale || rest.some((word) => CLAIM.test(word) || word === '--always');
  if (/^(?:allow|deny)$/.test(verb))
    return RULE.test(rest.find((word, at) => !word.startsWith('-') && rest[at - 1] !== '--for') ?? '');
  return (verb === 'clear' || (verb === 'mcp' && rest[0] === 'accept')) && givesRationale;
}

/** Whether a file that something runs later, without a tool call, would run one of ours. Prose and comments run nothing. */
export function storesOwnCommand(path: string, text: string): boolean {
  const isProse = /\.(?:mdc?|mdx|txt|rst)$|rules$|\/commands\/.*\.toml$/i.test(path);
  const code = isProse ? embeddedCommands(text) : text.split('\n').filter((line) => !/^\+?\s*(?:#|\/\/|;)/.test(line));
  return spellsOwnCommand(
    code.join('\n').replace(/\b(?:echo|printf) +(?:"[^"$`\n]{0,300}"|'[^'\n]{0,300}')(?= *(?:>&2)? *$)/gm, ''),
  );
}
