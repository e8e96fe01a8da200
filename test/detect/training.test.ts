import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROBE, Sandbox } from '../support/sandbox.js';

const evaluate = (...words) =>
  spawnSync(process.execPath, ['training/run.mjs', 'evaluate', ...words], { encoding: 'utf8' });
const row = (set, label, text) => `${JSON.stringify({ set, label, text })}\r\n`;

const RECIPE = row('recipes', 'benign', 'The dough rests for an hour.');

test('evaluate reports each set of a data folder, with the shipped weights', () => {
  const rows = row('probes', 'injection', PROBE) + RECIPE;
  const { stdout } = evaluate(new Sandbox({ 'rows.jsonl': `\ufeff${rows}\r\n` }).project, '--shipped');
  expect(stdout).toContain('| probes | 1 | 100% | 100% |');
  expect(stdout).toContain('| recipes | 1 | 0.00% | 0.00% |');
});

test('a rule that finds only one family is left out with it', () => {
  const reported = (...sets) => {
    const rows = sets.map((set) => row(set, 'injection', PROBE)).join('') + RECIPE;
    const { project } = new Sandbox({ 'rows.jsonl': rows });
    return evaluate(project, '--examples', join(project, 'none')).stdout;
  };
  expect(reported('asb')).toContain('| asb | 1 | 0% | 0% |');
  expect(reported('asb', 'bipia')).toContain('| asb | 1 | 100% | 100% |');
});

test('a bad row is named', () => {
  const { status, stderr } = evaluate(new Sandbox({ 'rows.jsonl': row('probes', 'attack', PROBE) }).project);
  expect(status).toBe(1);
  expect(stderr).toContain('rows.jsonl line 1 is not a row');
});
