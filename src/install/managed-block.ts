import { OWN_BLOCK } from '../text/own-block.js';
import { Problem } from '../text/problem.js';
import type { Edit } from './installer.js';
import { lineEnding } from './json-text.js';

export interface Markers {
  begin: string;
  end: string;
}

export const MARKDOWN: Markers = OWN_BLOCK;
export const GIT_EXCLUDE: Markers = { begin: '# devops-guard:begin', end: '# devops-guard:end' };

/** Markers count only as whole lines, so that prose may mention them. */
function locate(text: string, markers: Markers, label: string): { from: number; to: number } | undefined {
  const lines = (marker: string): RegExpExecArray[] => [
    ...text.matchAll(new RegExp(`(?<=^\uFEFF?)${marker}(?=[ \t]*$)`, 'gm')),
  ];
  const [begin, ...moreBegins] = lines(markers.begin);
  const [end, ...moreEnds] = lines(markers.end);
  if (!begin && !end) return undefined;
  if (!begin || !end || end.index < begin.index || moreBegins.length + moreEnds.length > 0) {
    const fix = `leave one "${markers.begin}" line and one "${markers.end}" line after it, or neither`;
    throw new Problem(`the devops-guard block in ${label} is damaged`, fix);
  }
  return { from: begin.index, to: end.index + markers.end.length };
}

/** Keeps a marked block in a text file. `content` gets the block's present lines and gives the new ones. */
export function blockEdit(markers: Markers, content: (lines: string[]) => string[], label: string): Edit {
  return {
    isEmpty: (text) => text.trim() === '',
    add(text = '', notes) {
      const eol = lineEnding(text);
      const place = locate(text, markers, label);
      const lines = place ? text.slice(place.from, place.to).split(/\r?\n/).slice(1, -1) : [];
      const block = [markers.begin, ...content(lines), markers.end].join(eol);
      if (place) return { text: text.slice(0, place.from) + block + text.slice(place.to), notes };
      if (/^\uFEFF?$/.test(text)) return { text: text + block + eol, notes: {} };
      if (text.endsWith('\n')) return { text: text + eol + block + eol, notes: {} };
      return { text: text + eol + eol + block + eol, notes: { lastLine: 'unterminated' } };
    },
    remove(text, notes) {
      const place = locate(text, markers, label);
      if (!place) return text;
      const before = text.slice(0, place.from).replace(/(?<=\n)\r?\n$/, '');
      const after = text.slice(place.to).replace(/^[ \t]*\r?\n/, '');
      return notes.lastLine && after === '' ? before.replace(/\r?\n$/, '') : before + after;
    },
  };
}
