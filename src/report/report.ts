import type { OpenFinding } from '../guard/clear.js';
import type { Halt } from '../policy/facts.js';
import type { Permission } from '../policy/rule.js';
import type { Claim } from '../state/claims.js';
import type { LogCheck } from '../state/event-check.js';
import type { Event } from '../state/event-reader.js';
import { describeSession, type Namer } from '../state/session-names.js';
import type { Problem } from '../text/problem.js';
import { type Html, html } from './html.js';
import type { Story } from './story.js';

/** What holds as the page is made, whatever period it covers. */
export interface Present {
  fault?: Problem;
  /** The parts of the policy that do not count. */
  ignored: readonly { file: string; what: string; fix: string }[];
  /** Of every new session. */
  halt?: Halt;
  /** The changes to MCP servers that wait for a person, in words. */
  changes: string[];
  permissions: Permission[];
  /** The rules that the person has said yes to in several sessions. */
  habits: string[];
}

/** All that a page is made from. */
export interface Report {
  root: string;
  /** When it was made, and the options that narrowed it. */
  made: string;
  narrowed: string[];
  /** The oldest first. */
  events: Event[];
  stories: Story[];
  nameOf: Namer;
  claims: Claim[];
  findings: OpenFinding[];
  present: Present;
  check: LogCheck;
}

export function nameOfSession({ nameOf, made }: Report, id: string): Html {
  return html`<bdi>${describeSession(nameOf(id), Date.parse(made))}</bdi>`;
}
