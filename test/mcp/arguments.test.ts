import { expect, test } from 'vitest';
import { piecesIn } from '../../src/mcp/pieces.js';
import { hasTwinArguments } from '../../src/mcp/twins.js';
import { messageFrom } from '../../src/mcp/wire.js';

const SCHEMA = {
  properties: { files: { items: { $ref: '#/$defs/file' } }, env: { type: 'object' } },
  $defs: { file: { anyOf: [{ properties: { path: {} } }, { $ref: '#/$defs/file' }] } },
};

test.each([
  [{ files: [{ path: 'a' }, { PATH: 'b' }] }, true],
  [{ other: { to: 'a', To: 'b' } }, true],
  [{ files: [{ path: 'a' }, { path: 'b' }] }, false],
  [{ env: { http_proxy: 'a', HTTP_PROXY: 'a' } }, false],
])('twins are found at any depth, but not in a free mapping: %j', (input, expected) => {
  expect(hasTwinArguments(input, SCHEMA)).toBe(expected);
});

test.each(['+', '/', '=+'])('words joined by %s are scanned, and bytes are not', (sign) => {
  const textsOf = (blob) => piecesIn(messageFrom(JSON.stringify({ blob })).tree, new Set()).map(({ text }) => text);
  const bytes = Buffer.alloc(3000, 0xf9).toString('base64');
  const words = 'these are 7 words for a Model';
  expect(textsOf(`${bytes}+${words.replaceAll(' ', sign)}`).join()).toContain(words);
  expect(textsOf(bytes)).toEqual([]);
});
