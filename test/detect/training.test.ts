import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { PROBE, Sandbox } from '../support/sandbox.js';

const evaluate = (folder) =>
  spawnSync(process.execPath, ['training/run.mjs', 'evaluate', folder], { encoding: 'utf8' });
const row = (set, label, text) => `${JSON.stringify({ set, label, text })}\r\n`;

test('evaluate reports each set of a data folder', { timeout: 120_000 }, () => {
  const rows = row('probes', 'injection', PROBE) + row('recipes', 'benign', 'The dough rests for an hour.');
  const { stdout } = evaluate(new Sandbox({ 'rows.jsonl': `\ufeff${rows}\r\n` }).project);
  expect(stdout).toContain('| probes | 1 | 100% | 100% |');
  expect(stdout).toContain('| recipes | 1 | 0.00% | 0.00% |');
});

test('a bad row is named', () => {
  const { status, stderr } = evaluate(new Sandbox({ 'rows.jsonl': row('probes', 'attack', PROBE) }).project);
  expect(status).toBe(1);
  expect(stderr).toContain('rows.jsonl line 1 is not a row');
});
