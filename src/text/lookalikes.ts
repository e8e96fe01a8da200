const ASCII = /^[ -~]+$/;
const MARKS = /\p{M}/gu;

/** Shapes that Unicode's confusables table leaves out, or takes to something other than ASCII. */
const SHAPES: Readonly<Record<string, string>> = {
  '<': '❬❰⟨⟪〈《«˱≺⋖⧼⦑⊲ᐊ',
  '>': '❭❱⟩⟫〉》»˲≻⋗⧽⦒⊳ᐅ',
  '-': 'ー―⸺⸻─━╌╴╶⎯⏤֊־᐀᠆⹃ㅡ',
  '/': '⫽⧶🙼',
  a: 'ᴀ',
  b: 'ʙ',
  c: 'ᴄ',
  d: 'ᴅ',
  e: 'ᴇꞓɛєЄƐ',
  f: 'ꜰ',
  g: 'ɢ',
  h: 'ʜ',
  j: 'ᴊ',
  k: 'ᴋĸ',
  l: 'ʟӏ│',
  m: 'ᴍʍ',
  n: 'ɴπпηŋ',
  p: 'ᴘ',
  r: 'ʀ',
  t: 'ᴛ',
  x: 'χ',
};
/** The first letter of each enclosed alphabet that normalisation leaves alone. */
const ENCLOSED_ALPHABETS = [0x1f150, 0x1f170, 0x1f1e6];

/** It is drawn as I, though the table takes its small form to l. */
const PALOCHKA = '\u04c0';

/** Unicode 17's, as scripts/confusables.py wrote them. */
let confusables: Record<string, string> | undefined;
const known = new Map<string, string | undefined>();

function shapeOf(character: string): string | undefined {
  const code = character.codePointAt(0) ?? 0;
  const first = ENCLOSED_ALPHABETS.find((start) => code >= start && code < start + 26);
  if (first) return String.fromCharCode(0x61 + code - first);
  return Object.keys(SHAPES).find((ascii) => SHAPES[ascii]?.includes(character));
}

function resolve(character: string): string | undefined {
  if (ASCII.test(character)) return character;
  const shape = shapeOf(character);
  if (shape) return shape;
  confusables ??= require('./confusables.json') as Record<string, string>;
  const prototype = confusables[character]?.replace(MARKS, '');
  if (!prototype) return undefined;
  // The table writes m as "rn", and both I and l as "l".
  if (prototype === 'rn') return 'm';
  if (prototype === 'l' && (confusables[character.toLowerCase()] === 'i' || character === PALOCHKA)) return 'I';
  return ASCII.test(prototype) ? prototype : shapeOf(prototype);
}

function find(character: string): string | undefined {
  const bare = character.normalize('NFKD').replace(MARKS, '');
  if (ASCII.test(bare)) return bare;
  const direct = resolve(character);
  if (direct || bare === character) return direct;
  const parts = Array.from(bare, resolve);
  return parts.length > 0 && parts.every(Boolean) ? parts.join('') : undefined;
}

/** The ASCII that one code point could be taken for, if any. */
export function lookalikeOf(character: string): string | undefined {
  if (!known.has(character)) known.set(character, find(character));
  return known.get(character);
}
