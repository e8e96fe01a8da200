import { execFileSync } from 'node:child_process';
import { generateKeyPairSync, verify } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newCommand } from '../../src/control/owner.js';
import { canonicalJson } from '../../src/crypto/canonical.js';

const DUMP = `
import json, sys
for line in sys.stdin.buffer:
    print(json.dumps(json.loads(line), sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode().hex())
`;

function bytesFromPython(values) {
  const input = values.map((value) => `${JSON.stringify(value)}\n`).join('');
  return execFileSync('python3', ['-c', DUMP], { input, encoding: 'utf8', maxBuffer: 1 << 26 })
    .trim()
    .split('\n');
}

// UTF-16 sorts the last two before U+E000, and JavaScript lists integer-like keys first and by value.
const EDGES = [...'\0\b\t\n\f\r\x1f"\\/\x7f\x80aZé\u2028\ud7ff\ue000\ufeff\uffff\u{10000}\u{1f600}'];
const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom(...EDGES), maxLength: 3 }));
const key = fc.oneof(text, fc.integer({ min: -3, max: 120 }).map(String), fc.constantFrom('__proto__', 'toJSON', '01'));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(text, fc.maxSafeInteger(), fc.constantFrom(null, true, false, -0)),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.array(fc.tuple(key, tie('value')), { maxLength: 8 }).map(Object.fromEntries),
  ),
}));

test("canonical JSON is byte for byte Python's, on generated values", () => {
  const values = [{ 10: 1, 9: 2, '\u{1f600}': 3, '\uffff': 4 }, ...fc.sample(value, { seed: 7, numRuns: 2000 })];
  expect(canonicalJson(values[0])).toBe('{"10":1,"9":2,"\uffff":4,"\u{1f600}":3}');
  expect(values.map((each) => Buffer.from(canonicalJson(each)).toString('hex'))).toEqual(bytesFromPython(values));
});

test("a command's signature is over the bytes that Python makes of its other fields", () => {
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  const commands = fc
    .sample(text, { seed: 7, numRuns: 100 })
    .map((words) => newCommand({ id: 'k-1', key: privateKey }, 'a', { kind: 'message', payload: { text: words } }, 1));
  const signed = bytesFromPython(commands.map(({ signature: _, ...fields }) => fields));
  for (const [index, { signature }] of commands.entries())
    expect(verify(null, Buffer.from(signed[index], 'hex'), publicKey, Buffer.from(signature, 'base64'))).toBe(true);
  expect(Object.keys(commands[0]).sort().join(' ')).toBe(
    'created_at expires_at id issued_by kind nonce payload persona_id signature',
  );
});
