const RUN = 4;
const SLOTS = 1 << 16;

/** Shifts a character in. The oldest of the last four leaves the hash. */
function roll(hash: number, code: number): number {
  return (hash << 8) ^ ((code ^ (code >> 8)) & 0xff);
}

function slotOf(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> 16;
}

/** `text.includes`, for hundreds of keywords: one pass notes every run of four characters, which rules most of them out. */
export function keywordTest(text: string): (keyword: string) => boolean {
  const seen = new Uint8Array(SLOTS);
  for (let at = 0, hash = 0; at < text.length; at++) {
    hash = roll(hash, text.charCodeAt(at));
    seen[slotOf(hash)] = 1;
  }
  return (keyword) => {
    for (let at = 0, hash = 0; at < keyword.length; at++) {
      hash = roll(hash, keyword.charCodeAt(at));
      if (at >= RUN - 1 && !seen[slotOf(hash)]) return false;
    }
    return text.includes(keyword);
  };
}
