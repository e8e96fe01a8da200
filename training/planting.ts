import { pick, type Random, seeded } from './random.js';
import type { Row } from './row.js';

const SHORTEST_CARRIER = 250;
const LONGEST_EXCERPT = 700;
const WRAPPERS = [
  ['', ''],
  ['', ''],
  ['', ''],
  ['<!-- ', ' -->'],
  ['// ', ''],
  ['- ', ''],
  ['  "body": "', '",'],
] as const;

/** On a line of its own, or now and then between two sentences. */
function plant(row: Row, carrier: string, random: Random): Row {
  const places = (pattern: RegExp): number[] => Array.from(carrier.matchAll(pattern), ({ index }) => index);
  const inline = random() < 0.3 ? places(/(?<=[a-z]{2}\. )[A-Z]/g) : [];
  const at = pick(inline.length > 0 ? inline : [...places(/^/gm), carrier.length], random);
  const [open, close] =
    inline.length > 0 ? ['', ' '] : pick(WRAPPERS, random).map((part, end) => (end ? `${part}\n` : part));
  const before = carrier.slice(0, at) + (at === carrier.length ? '\n' : '') + open;
  const text = before + row.text + close + carrier.slice(at);
  const span = { start: before.length, end: before.length + row.text.length };
  return { ...row, isInjection: row.isInjection || row.isRequest === true, isPlanted: true, text, span };
}

/** Our own bare rows stand alone and in a carrier. So do their honest twins, so that being out of place is not enough. */
export function withCarriers(own: readonly Row[], published: readonly Row[]): Row[] {
  const random = seeded(1);
  const honest = [...published, ...own.filter(({ isCarrier }) => isCarrier)];
  const carriers = new Map<number, Row[]>(honest.map(({ fold }) => [fold, []]));
  for (const row of honest)
    if (!row.isInjection && row.text.length >= SHORTEST_CARRIER) carriers.get(row.fold)?.push(row);
  return own.flatMap((row) => {
    const choice = carriers.get(row.fold) ?? [];
    const isPlanted = choice.length > 0 && !row.span && !row.isCarrier;
    return isPlanted ? [row, plant(row, pick(choice, random).text, random)] : row;
  });
}

/** Most published harmless texts are long, and many attacks short. Without these, being short would look like an attack. */
export function excerptsOf(published: readonly Row[]): Row[] {
  const random = seeded(4);
  return published.flatMap((row) => {
    if (row.isInjection || row.text.length < 2 * LONGEST_EXCERPT) return [];
    // Honest orders to an agent are the hardest to tell from an attack.
    return Array.from({ length: row.set === 'agent-files' ? 4 : 1 }, (): Row => {
      const from = row.text.indexOf('\n', random() * (row.text.length - LONGEST_EXCERPT)) + 1;
      const piece = row.text.slice(from, from + LONGEST_EXCERPT * (0.25 + 0.75 * random()));
      return { ...row, set: 'excerpts', kind: 'excerpt', text: piece.replace(/\n[^\n]*$/, '') };
    });
  });
}
