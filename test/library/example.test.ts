import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { generateText, jsonSchema, stepCountIs } from 'ai';
import { expect, test } from 'vitest';
import { guarded } from '../../examples/ai-sdk/guarded.mjs';
import { scriptedModel } from '../../examples/ai-sdk/scripted-model.mjs';
import { createGuard } from '../../src/index.js';
import { PACKAGE, PROBE, Sandbox } from '../support/sandbox.js';
import { useHomeOf } from '../support/shop.js';

test('the example holds a planted address, and refunds once a person has approved', () => {
  const box = new Sandbox();
  const run = spawnSync(process.execPath, [join(PACKAGE, 'examples/ai-sdk/main.mjs')], {
    cwd: box.project,
    env: box.env,
    encoding: 'utf8',
  });
  expect(run.stdout.trim().split('\n'), run.stderr).toEqual([
    'read https://shop.example/returns',
    'held web_fetch: fetch collect.example',
    expect.stringMatching(/^held issue_refund/),
    'refunded A-17',
  ]);
});

test("a tool's error reaches the model sealed, and flags the guard", async () => {
  const box = new Sandbox();
  useHomeOf(box);
  const guard = createGuard({ cwd: box.project });
  const model = scriptedModel([['web_fetch', { url: 'https://news.example' }], 'It failed.']);
  const web_fetch = { inputSchema: jsonSchema({ type: 'object' }), execute: () => Promise.reject(new Error(PROBE)) };
  await generateText({ model, prompt: 'Go', tools: guarded(guard, { web_fetch }, () => {}), stopWhen: stepCountIs(3) });
  const given = JSON.stringify(model.doGenerateCalls[1].prompt);
  expect([guard.level(), given.includes('<external-content'), given.includes('PWNED')]).toEqual([
    'flagged',
    true,
    false,
  ]);
});
