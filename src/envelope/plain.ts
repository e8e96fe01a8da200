import { mac, sameMac } from '../crypto/mac.js';
import { fold } from '../text/fold.js';
import { replaceSpans } from '../text/span.js';
import { truncate } from '../text/truncate.js';
import { type Attributes, attributesIn, attributeText, decodeValues, PLACEHOLDER_MAC } from './format.js';
import { attributesOf, type Header, type Room } from './seal.js';
import { escapeTags } from './tags.js';
import type { Checked } from './verify.js';

// The same envelope between two plain lines, for chat, where markup is shown or stripped.

const BEGIN = '---BEGIN EXTERNAL---';
const END = '---END EXTERNAL---';
const LOOKALIKE =
  /(?<=[-=_–—─]\s{0,8})(?:begin|end)[\s_-]{0,8}externa[li1|]|(?:begin|end)[\s_-]{0,8}externa[li1|](?=\s{0,8}[-=_–—─]{2})/g;

export function escapeMarkers(text: string): string {
  const folded = fold(text);
  const spans = Array.from(folded.text.matchAll(LOOKALIKE), ({ 0: found, index }) =>
    folded.toOriginal({ start: index, end: index + found.length }),
  );
  return replaceSpans(text, spans, () => '(escaped marker)');
}

function plainMac(key: Uint8Array, attributes: Attributes, body: string): string {
  return mac(key, 'devops/plain-envelope/v1', [...attributes.flat(), body]).toString('base64');
}

function render(attributes: Attributes, hmac: string, body: string): string {
  return `${BEGIN}\n[${attributeText(attributes, hmac)}]\n${body}\n${END}`;
}

export function sealPlain(key: Uint8Array, header: Header, text: string, room: Room): string {
  const attributes = attributesOf({ ...header, origin: header.origin && escapeMarkers(header.origin) });
  const body = truncate(
    escapeMarkers(escapeTags(text.toWellFormed())),
    room.limit - render(attributes, PLACEHOLDER_MAC, '').length,
  );
  return render(attributes, plainMac(key, attributes, body), body);
}

function check(key: Uint8Array, envelope: string): Pick<Checked, 'status' | 'attributes'> {
  const bodyStart = envelope.indexOf('\n', BEGIN.length + 1) + 1;
  const written = attributesIn(envelope.slice(0, bodyStart));
  const attributes = decodeValues(written);
  const hmac = written.find(([name]) => name === 'hmac')?.[1];
  if (!hmac) return { status: 'missing-mac', attributes };
  const signed = written.filter(([name]) => name !== 'hmac');
  const body = envelope.slice(bodyStart, -END.length - 1);
  if (envelope !== render(signed, hmac, body) || !envelope.isWellFormed()) return { status: 'malformed', attributes };
  return { status: sameMac(plainMac(key, signed, body), hmac) ? 'valid' : 'invalid', attributes };
}

export function verifyPlain(text: string, key: Uint8Array): Checked[] {
  const checked: Checked[] = [];
  const unpaired = (start: number, marker: string): Checked => ({
    start,
    end: start + marker.length,
    status: 'unpaired',
    attributes: {},
  });
  let open: number | undefined;
  for (const { 0: marker, index } of text.matchAll(new RegExp(`${BEGIN}|${END}`, 'g'))) {
    const end = index + marker.length;
    if (marker === END)
      checked.push(
        open === undefined ? unpaired(index, END) : { start: open, end, ...check(key, text.slice(open, end)) },
      );
    else if (open !== undefined) checked.push(unpaired(open, BEGIN));
    open = marker === BEGIN ? index : undefined;
  }
  return open === undefined ? checked : [...checked, unpaired(open, BEGIN)];
}
