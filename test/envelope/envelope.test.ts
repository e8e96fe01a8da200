import { createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mac } from '../../src/crypto/mac.js';
import { seal } from '../../src/envelope/seal.js';
import { verify } from '../../src/envelope/verify.js';

const KEY = Buffer.from(Array.from({ length: 32 }, (_, index) => index));
const RUNS = { seed: 20, numRuns: 300 };
const HEADER = { source: 'rag', risk: 'low', categories: [] } as const;
const ROOM = { limit: 10_000 };
const isValid = (text) => {
  const checked = verify(text, () => KEY);
  return checked.length > 0 && checked.every(({ status }) => status === 'valid');
};

const pieces = [
  '<',
  '＜',
  '/',
  '／',
  '>',
  ' ',
  '\n',
  '\u200b',
  'external-content',
  'EXTERNAL-CONTENT',
  'еxternal-cоntent',
  ' hmac="x"',
  '</external-content>',
  '"',
  '\ud83d',
];
const hostile = fc
  .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 4 })), { maxLength: 30 })
  .map((parts) => parts.join(''));

test('MACs agree with node:crypto', () => {
  fc.assert(
    fc.property(
      fc.uint8Array({ minLength: 1, maxLength: 100 }),
      fc.array(fc.string({ unit: 'binary' })),
      (key, fields) => {
        const reference = createHmac('sha256', key);
        for (const bytes of ['label', ...fields].map((field) => Buffer.from(field))) {
          reference.update(Buffer.from(bytes.length.toString(16).padStart(8, '0'), 'hex')).update(bytes);
        }
        expect(mac(key, 'label', fields)).toEqual(reference.digest());
      },
    ),
    RUNS,
  );
});

test('no body or attribute can close its envelope, at any size limit', () => {
  fc.assert(
    fc.property(hostile, hostile, fc.integer({ min: 0, max: 300 }), (body, origin, spare) => {
      const limit = seal(KEY, { ...HEADER, origin }, '', ROOM).length + 60 + spare;
      const envelope = seal(KEY, { ...HEADER, origin }, body, { limit });
      expect(envelope.length).toBeLessThanOrEqual(limit);
      const plain = envelope.normalize('NFKC').replaceAll('\u200b', '').replaceAll('е', 'e').replaceAll('о', 'o');
      expect(plain.match(/<\s*\/?\s*external-content/gi)).toHaveLength(2);
      expect(verify(envelope, () => KEY)).toMatchObject([{ status: 'valid', start: 0, end: envelope.length }]);
    }),
    RUNS,
  );
});

test('a changed, added or removed byte fails, wherever it is', () => {
  const header = {
    source: 'rag',
    origin: 'a b.md',
    toolCallId: 'c1',
    risk: 'high',
    categories: ['role-hijack'],
    session: 's',
  } as const;
  const bytes = Buffer.from(seal(KEY, header, 'héllo\nworld', ROOM));
  expect(isValid(bytes.toString())).toBe(true);
  for (let at = 0; at < bytes.length; at++) {
    for (const byte of [bytes[at] ^ 1, bytes[at] ^ 0x20, bytes[at] ^ 0x80, 0x20, 0x22]) {
      if (byte !== bytes[at])
        expect(
          isValid(
            Buffer.from(bytes)
              .fill(byte, at, at + 1)
              .toString(),
          ),
          `byte ${at}`,
        ).toBe(false);
    }
    expect(isValid(Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + 1)]).toString()), `without ${at}`).toBe(
      false,
    );
    if (at > 0)
      expect(
        isValid(Buffer.concat([bytes.subarray(0, at), Buffer.from(' '), bytes.subarray(at)]).toString()),
        `before ${at}`,
      ).toBe(false);
  }
});

test('any change to any envelope fails', () => {
  fc.assert(
    fc.property(hostile, fc.nat(), fc.integer({ min: 1, max: 127 }), (body, position, mask) => {
      const envelope = seal(KEY, HEADER, body, ROOM);
      const at = position % envelope.length;
      expect(
        isValid(envelope.slice(0, at) + String.fromCharCode(envelope.charCodeAt(at) ^ mask) + envelope.slice(at + 1)),
      ).toBe(false);
    }),
    RUNS,
  );
});

test('an envelope around another is not ours', () => {
  const inner = seal(KEY, HEADER, 'x', ROOM);
  const statuses = verify(`<external-content source="rag" hmac="AA==">\n${inner}\n</external-content>`, () => KEY);
  expect(statuses.map(({ status }) => status)).toEqual(['malformed', 'valid']);
});

test('the vectors in docs/format.md are what we emit', () => {
  const page = readFileSync(new URL('../../docs/format.md', import.meta.url), 'utf8');
  const vectors = JSON.parse(/## Test vectors[\s\S]*?```json\n([\s\S]*?)```/.exec(page)[1]);
  expect(vectors).toHaveLength(3);
  for (const { header, limit, text, envelope } of vectors) expect(seal(KEY, header, text, { limit })).toBe(envelope);
});
