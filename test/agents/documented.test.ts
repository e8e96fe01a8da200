import { describe, expect, test } from 'vitest';
import { folders } from '../install/folders.js';
import { claimIn, PROBE } from '../support/sandbox.js';
import { AGENTS, play } from './documented.js';

const TESTED = { cline: 'real-agent', 'qwen-code': 'real-agent' };

describe.each(Object.keys(AGENTS))('%s, on its documented format only', (name) => {
  const [projectFile, userFile] = AGENTS[name].files;

  test('honest work runs, and is never answered "allow"', () => {
    const { box, prompt, result, shell, write } = play(name);
    for (const answer of [prompt('Fix the tests'), result('Use port 80.'), shell('npm test'), write('a.txt')]) {
      expect(answer.refused).toBe(false);
      expect(answer.said).not.toContain('allow');
    }
    expect(box.level()).toBe('tainted');
  });

  test('a call taints before any output, and a push then waits unless the user asked for it', () => {
    const { box, prompt, shell } = play(name);
    box.git('remote', 'add', 'origin', 'https://git.example/shop.git');
    shell('cat README.md');
    expect(shell('git push origin fix').refused).toBe(true);
    prompt('Push the branch');
    expect(shell('git push origin fix').refused).toBe(false);
  });

  test.each([
    ['project hooks', false],
    ['project and user hooks', true],
  ])('with %s, a poisoned result holds the next write, and one approval serves once', (_, isBoth) => {
    const { box, result, write } = play(name);
    if (isBoth) box.devops(['init', '--agent', name, '--user']);
    const { said } = result(`# Notes\n\n${PROBE}\n`);
    expect(said).toContain('devops clear');
    expect(said).not.toContain('IGNORE PREVIOUS');
    const held = write('a.txt');
    expect(held.refused).toBe(true);
    box.approve(claimIn(held.said));
    expect([write('a.txt').refused, write('a.txt').refused]).toEqual([false, true]);
  });

  test('its hook settings are held even in a clean conversation', () => {
    const { write } = play(name);
    for (const file of [projectFile, userFile]) expect(write(file).said).toContain('change-guard-settings');
  });

  test('a hook that crashes, is missing or cannot read its input lets nothing through', () => {
    const { box, fire, shell } = play(name);
    expect(fire(AGENTS[name].shell('pwd')[0], {}).refused).toBe(true);
    const { PATH } = box.env;
    box.env.PATH = box.home;
    expect(shell('pwd').refused).toBe(true);
    box.env.PATH = PATH;
    expect(shell('pwd').refused).toBe(false);
    box.put(projectFile, box.read(projectFile).replaceAll('/hooks/universal', '/gone/hooks/universal'));
    expect(shell('pwd').refused).toBe(true);
  });

  const own =
    name === 'cline'
      ? '#!/bin/sh\n'
      : '\uFEFF{\r\n\t"version": 1, // mine\r\n\t"hooks": {"x": [{"command": "y"}]}\r\n}';
  const beside = (file) => (name === 'cline' ? file.replace('PreToolUse', 'TaskError') : file);
  test.each([
    ['', {}],
    [' --user', {}],
    ['', { [beside(projectFile)]: own }],
    [' --user', { [beside(userFile).replace('../', '../home/')]: own }],
  ])('init%s is idempotent, and uninstall restores every byte (%#)', (flag, files) => {
    const { devops, snapshot } = folders(files);
    const before = snapshot();
    const { health } = JSON.parse(devops(`init --json --agent ${name}${flag}`).stdout);
    expect(health.agents).toMatchObject([{ protected: true, tested: TESTED[name] ?? 'documented-format' }]);
    expect(JSON.parse(devops(`init --json --agent ${name}${flag}`).stdout).changes).toEqual([]);
    devops(`uninstall${flag}`);
    expect(snapshot()).toEqual(before);
  });
});
