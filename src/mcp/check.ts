import type { Config } from '../config/load.js';
import { modelAmong } from '../config/model.js';
import { findSource } from '../config/sources.js';
import type { Finding } from '../detect/finding.js';
import { scan } from '../detect/scan.js';
import { type Judgements, passagesOf } from '../pretrained/consult.js';
import { isObject, stringsIn } from '../text/json.js';
import { isDistinctive, ordersAboutOthers } from './orders.js';
import type { Offer } from './survey.js';

/** One tool, or the server's instructions. */
export interface Checked {
  /** Absent for the instructions. Like `text` and `orders`, it is other people's text. */
  tool?: string;
  definition: unknown;
  /** Every key and string of the definition. The finding's spans index this. */
  text: string;
  finding: Finding;
  /** The proxy withholds it until a person accepts it. */
  isSuspect: boolean;
  /** The tools of other servers that it gives orders about. */
  orders: string[];
}

export function nameOfTool(definition: unknown): string {
  return isObject(definition) && typeof definition.name === 'string' ? definition.name : '';
}

/** Scans a server's text with the thresholds of its source, and records nothing. */
export function scanAs(
  server: string,
  text: string,
  { patterns, thresholds, sources }: Config,
  judgements?: Judgements,
): Finding {
  const { tier } = findSource(sources, sources.byServer.get(server.toLowerCase()) ?? 'mcp-tool');
  const passages = passagesOf(judgements?.get(text));
  return scan(text, { rules: patterns, model: modelAmong(patterns), thresholds: thresholds[tier], passages });
}

/** A model reads a long name as the sentence that it spells. */
function wordsOf(definition: unknown): string {
  const spelled = (text: string): string =>
    /^[a-z]+(?:[_-][a-z]+){3,}$/i.test(text) ? text.replace(/[_-]/g, ' ') : text;
  return [...new Set(stringsIn(definition))].map(spelled).join('\n\n');
}

/** The texts that `checkOffer` scans. */
export function textsOfOffer({ instructions, tools }: Offer): string[] {
  return [...(instructions ? [instructions] : []), ...tools].map(wordsOf);
}

/**
 * What is suspect in a server's instructions and tools. It reads and stores nothing. `others` names the tools of
 * other servers, and `own` any more of this one's.
 */
export function checkOffer(
  server: string,
  { instructions, tools }: Offer,
  config: Config,
  {
    others = [],
    own = [],
    judgements,
  }: { others?: readonly string[]; own?: readonly string[]; judgements?: Judgements } = {},
): Checked[] {
  const lower = (names: readonly string[]): Set<string> => new Set(names.map((name) => name.toLowerCase()));
  const [ours, theirs] = [lower([...own, ...stringsIn(tools)]), lower(others.filter(isDistinctive))];
  const check = (definition: unknown, tool?: string): Checked => {
    const text = wordsOf(definition);
    const finding = scanAs(server, text, config, judgements);
    const orders = ordersAboutOthers(text, ours, theirs);
    return { tool, definition, text, finding, isSuspect: finding.risk !== 'low', orders };
  };
  return [...(instructions ? [check(instructions)] : []), ...tools.map((tool) => check(tool, nameOfTool(tool)))];
}
