import { ageOf } from '../text/age.js';
import { visibleLine } from '../text/display.js';
import { tried } from '../text/outcome.js';
import { Problem } from '../text/problem.js';
import { allSessions, findSession } from './session.js';
import type { Store } from './store.js';
import { storedTitle } from './titles.js';

const SHORT_CHARS = 8;
/** An id that an agent drew by lot. One that somebody chose is shown whole, since its start may be another's name. */
const DRAWN = /^(?:[0-9a-f]{8}-[0-9a-f-]{27}|[0-9a-f]{24,}|ses_\w{20,})$/i;
const AGENTS = new Map([
  ['claude-code', 'Claude Code'],
  ['cline', 'Cline'],
  ['codex', 'Codex'],
  ['copilot', 'Copilot CLI'],
  ['cursor', 'Cursor'],
  ['gemini', 'Gemini CLI'],
  ['opencode', 'OpenCode'],
  ['qwen-code', 'Qwen Code'],
  ['windsurf', 'Windsurf'],
  ['universal', 'Agent'],
  ['library', 'Library'],
  ['boundary', 'devops boundary'],
]);

/** What a person knows a session by. Every field is plain text that is yet to be escaped. */
export interface SessionName {
  id: string;
  /** Enough of the id to tell it from the user's other sessions. `--session` takes it. */
  short: string;
  /** As its makers write it. This and `began` are missing once the session's state is gone. */
  agent?: string;
  began?: string;
  /** The opening of the first prompt, if one was recorded. */
  title?: string;
}

export type Namer = (id: string) => SessionName;

function knownIds(user: Store['user']): string[] {
  return tried(() => allSessions(user)).value?.map(({ id }) => id) ?? [];
}

/** Ids that begin with the time, as Codex's do, share their first characters. */
function shorten(id: string, others: readonly string[]): string {
  if (!DRAWN.test(id)) return id;
  let length = SHORT_CHARS;
  for (const other of others)
    while (other !== id && length < id.length && other.startsWith(id.slice(0, length))) length++;
  return id.slice(0, length);
}

/** Reads each session once. State that cannot be read costs a name its parts, and fails nothing. */
export function sessionNamer({ user, project }: Pick<Store, 'user' | 'project'>): Namer {
  const names = new Map<string, SessionName>();
  let ids: string[] | undefined;
  return (id) => {
    const named = names.get(id);
    if (named) return named;
    ids ??= knownIds(user);
    const known = tried(() => findSession(user, id) ?? findSession(project, id)).value;
    const name = {
      id,
      short: shorten(id, ids),
      agent: known && (AGENTS.get(known.agent) ?? known.agent),
      began: known?.began,
      title: tried(() => storedTitle(user, id)).value,
    };
    names.set(id, name);
    return name;
  };
}

/** Such as `Codex: "fix the cart", 2 hours ago (4f1c2a9e)`. Safe in a terminal; a page must still escape it. */
export function describeSession({ short, agent, began, title }: SessionName, now: number = Date.now()): string {
  const age = began && ageOf(began, now);
  const what = title ? `${agent ?? 'Session'}: "${title}"` : agent ? `${agent} session` : 'An earlier session';
  return visibleLine(`${what}${age ? `, ${age}` : ''} (${short})`);
}

/** The id that a short one stands for. Any other comes back as it is. */
export function fullSessionId(user: Store['user'], typed: string): string {
  if (typed.length < SHORT_CHARS || tried(() => findSession(user, typed)).value) return typed;
  const matches = knownIds(user).filter((id) => DRAWN.test(id) && id.startsWith(typed));
  if (matches.length > 1)
    throw new Problem(`the ids of ${matches.length} sessions start with ${typed}`, `give one of ${matches.join(', ')}`);
  return matches[0] ?? typed;
}
