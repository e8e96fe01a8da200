const UNSEEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;
const LABEL_LIMIT = 100;

function spell(character: string): string {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

export function percentEncode(character: string): string {
  return Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&');
}

/** Other people's text, fit for a terminal: controls, bidi marks and invisibles are spelled out. */
export function visible(text: string): string {
  return text.replace(UNSEEN, (character) => (character === '\n' || character === '\t' ? character : spell(character)));
}

/** As `visible`, on one line. */
export function visibleLine(text: string): string {
  return text.replace(UNSEEN, (character) => (character === '\n' ? '\\n' : spell(character)));
}

/**
 * A name that someone else chose (a path, a host, a tool), fit for a message that the model trusts: short, one
 * word, and free of quotes and markup.
 */
export function label(name: string): string {
  const short = name.length > LABEL_LIMIT ? `${name.slice(0, 40)}...${name.slice(43 - LABEL_LIMIT)}` : name;
  return short.replace(/[^\p{L}\p{N}_./:@+~#%=,-]|\p{Default_Ignorable_Code_Point}/gu, percentEncode);
}

/** The same JSON value, safe to show in a terminal: `JSON.stringify` leaves C1 controls and bidi marks as they are. */
export function visibleJson(line: string): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return line.replace(UNSEEN, (character) => character.replace(/./gs, escaped));
}
