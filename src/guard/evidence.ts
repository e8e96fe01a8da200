import { unescape as percentDecode } from 'node:querystring';
import { effectsOf } from '../effects/call.js';
import { locate } from '../effects/paths.js';
import { addressesIn } from '../intent/addresses.js';
import type { Claim } from '../state/claims.js';
import { keptExcerpts } from '../state/excerpts.js';
import { Session } from '../state/session.js';
import { stringsIn } from '../text/json.js';
import { splitOwnBlock } from '../text/own-block.js';
import { passagesAround, withoutPersonalData } from '../text/passages.js';
import type { Found } from './approve.js';
import { type Context, shortPath } from './context.js';

const MAX_FILE_CHARS = 1024 * 1024;
const MAX_CLUES = 20;

/** Words from the content that a claim blames. They are other people's, and for the person only. */
export interface Evidence {
  excerpt: string;
  /** The finding that the words are from, or whether they name a target of the call. */
  kind: 'finding' | 'names-target' | 'opening';
  finding?: string;
}

/** A file as it is now, unless it holds credentials, which redaction might not recognise. */
export function showableFile({ world }: Context, cwd: string, path: string): string | undefined {
  const effects = effectsOf(world, { name: 'Read', input: { file_path: path }, cwd });
  const text = effects.every(({ kind }) => kind === 'read')
    ? world.files.read(locate(world, cwd, path).real)
    : undefined;
  return text !== undefined && text.length <= MAX_FILE_CHARS ? text : undefined;
}

/** How content might have spelled what the call is aimed at. */
function cluesIn(context: Context, { effects, input }: Claim): string[] {
  const targets = effects.flatMap(({ target }) => (target ? shortPath(context, target).toLowerCase() : []));
  return [...addressesIn(stringsIn(input).join('\n')), ...targets]
    .map((clue) => clue.replace(/^[^@/]+@/, '@'))
    .filter((clue) => clue.length > 3)
    .slice(0, MAX_CLUES);
}

/** Our own note explains no call. It names no address, so one that stands between its markers is someone else's. */
function passagesOf(file: string, clues: readonly string[]): string[] {
  const { block, rest } = splitOwnBlock(withoutPersonalData(file));
  const addresses = new Set(addressesIn(block));
  const planted = clues.filter((clue) => addresses.has(clue));
  return [...(rest.trim() ? passagesAround(rest.trim(), ['', ...clues]) : []), ...passagesAround(block, planted)];
}

export function evidenceFor({ context, claim }: Found): Evidence | undefined {
  const { blame } = claim;
  if (!blame) return undefined;
  const session = new Session(context.store, claim.session);
  const flag = session.marks.openFlags().findLast(({ tool, origin }) => tool === blame.tool && origin === blame.origin);
  if (flag) return { excerpt: flag.excerpt, kind: 'finding', finding: flag.id };

  const kept = keptExcerpts(session, blame);
  const file = kept.length === 0 && showableFile(context, context.store.root, percentDecode(blame.origin));
  const clues = cluesIn(context, claim);
  const passages = file ? passagesOf(file, clues) : kept;
  const [naming] = clues.flatMap((clue) => passages.findLast((passage) => passage.toLowerCase().includes(clue)) ?? []);
  if (naming) return { excerpt: naming, kind: 'names-target' };
  return passages[0] ? { excerpt: passages[0], kind: 'opening' } : undefined;
}
