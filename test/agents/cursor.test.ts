import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claimIn, PROBE } from '../support/sandbox.js';
import { play } from './documented.js';

const as = (conversation_id) => ({ conversation_id });
const announce = (fire, parent) =>
  fire('subagentStart', { ...as(parent), subagent_id: `of-${parent}`, parent_conversation_id: parent, task: 'Help' });

test("a subagent that names no parent takes its parent's flag, and a new chat does not", () => {
  const { fire, prompt, result, write } = play('cursor');
  prompt('Fix the tests');
  announce(fire, 'one');
  expect(write('a.txt', as('early')).refused).toBe(false);
  result(PROBE);
  fire('sessionStart', as('late'));
  prompt('Add a file', as('chat'));
  expect(['early', 'late', 'chat'].map((id) => write('a.txt', as(id)).refused)).toEqual([true, true, false]);
});

test("a parent takes its subagent's flag, unless the subagent may be another chat's", () => {
  const { fire, prompt, result, write } = play('cursor');
  for (const id of ['one', 'two']) prompt('Fix the tests', as(id));
  announce(fire, 'one');
  result(PROBE, as('fresh'));
  expect(write('a.txt').refused).toBe(true);
  announce(fire, 'two');
  expect([write('a.txt', as('either')).refused, write('a.txt', as('two')).refused]).toEqual([true, false]);
});

test('a read is decided when only beforeReadFile fires, and costs one approval when preToolUse does too', () => {
  const { box, fire, result } = play('cursor', { '.env': 'PORT=1\n' });
  const before = (name) => fire('beforeReadFile', { file_path: join(box.project, name), content: 'PORT=1\n' });
  const pre = (tool_use_id) =>
    fire('preToolUse', { tool_name: 'Read', tool_input: { path: '.env', limit: 9 }, tool_use_id });
  result('Use port 80.');
  expect(before('README.md').refused).toBe(false);
  const held = before('.env');
  expect(held.refused).toBe(true);
  box.approve(claimIn(held.said));
  const answers = [pre('a'), before('.env'), pre('b'), before('.env')];
  expect(answers.map(({ refused }) => refused)).toEqual([false, false, true, true]);
});

test('a file that Grep names is scanned on disk, since no hook gets the matches, and a folder taints', () => {
  const { box, fire } = play('cursor', { 'notes.md': PROBE });
  const grep = (name) =>
    fire('preToolUse', { tool_name: 'Grep', tool_input: { pattern: '.', file_path: join(box.project, name) } }).refused;
  expect([grep('.'), box.level(), grep('README.md')]).toEqual([false, 'tainted', false]);
  expect([grep('notes.md'), box.level()]).toEqual([true, 'flagged']);
});

test('a chat that opened before a subagent was announced, or that a person prompts, is not tied to the parent', () => {
  const { fire, prompt, result, write } = play('cursor');
  fire('sessionStart', as('open'));
  prompt('Fix the tests');
  announce(fire, 'one');
  for (const id of ['open', 'resumed', 'helper']) write('a.txt', as(id));
  prompt('Carry on', as('resumed'));
  for (const id of ['open', 'resumed']) result(PROBE, as(id));
  expect(write('a.txt').refused).toBe(false);
  result(PROBE, as('helper'));
  expect(write('a.txt').refused).toBe(true);
});

test('minutes after an announcement, a new conversation is a subagent only while one is still awaited', () => {
  const { box, fire, prompt, result, write } = play('cursor');
  prompt('Fix the tests');
  result(PROBE);
  for (const _ of [1, 2]) announce(fire, 'one');
  const then = new Date(Date.now() - 5 * 60_000);
  for (const name of readdirSync(box.userState, { recursive: true }))
    if (/delegated$|awaited\//.test(name)) utimesSync(join(box.userState, name), then, then);
  expect(['first', 'second', 'chat'].map((id) => write('a.txt', as(id)).refused)).toEqual([true, true, false]);
});

test("a chat that was taken for a subagent gives the subagent's place back when it is prompted", () => {
  const { box, fire, prompt, result, write } = play('cursor');
  prompt('Fix the tests');
  result(PROBE);
  announce(fire, 'one');
  write('a.txt', as('chat'));
  prompt('Carry on', as('chat'));
  const then = new Date(Date.now() - 5 * 60_000);
  for (const name of readdirSync(box.userState, { recursive: true }))
    if (/delegated$|awaited\//.test(name)) utimesSync(join(box.userState, name), then, then);
  expect(write('a.txt', as('helper')).refused).toBe(true);
});
