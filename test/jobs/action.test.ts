import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE, Sandbox } from '../support/sandbox.js';
import { bashArguments, Runner, yamlIn } from '../support/workflow.js';

/** The package is there already: test/real-agents/triage.test.ts has the install, which needs a registry. */
function jobIn(box) {
  const runner = new Runner(join(box.home, 'temp'));
  mkdirSync(join(box.home, 'temp/devops-guard'));
  symlinkSync(PACKAGE, join(box.home, 'temp/devops-guard/package'));
  const use = (inputs) => {
    const steps = runner
      .stepsOfAction(inputs)
      .map(({ run, env }) =>
        spawnSync('bash', bashArguments(run), { cwd: box.project, env: { ...box.env, ...runner.files, ...env } }),
      );
    Object.assign(box.env, runner.env(process.env.PATH));
    return { status: Math.max(...steps.map(({ status }) => status)), log: steps.map(({ stdout }) => stdout).join('') };
  };
  return { use, summary: () => runner.read('GITHUB_STEP_SUMMARY') };
}

test('no script of the action or the recipe has an expression in it', () => {
  const steps = [...yamlIn('action.yml').runs.steps, ...yamlIn('examples/issue-triage/triage.yml').jobs.triage.steps];
  expect(steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
});

test('an honest job on a reused runner ends green, with its rules as text and its hooks taken out', () => {
  const box = new Sandbox();
  box.bash('devops trust');
  const { use, summary } = jobIn(box);
  const setup = use({ allow: '# Comments\r\n\r\n  post example/shop \r\n', deny: 'run echo $(touch ../ran)' });
  expect(setup.status, setup.log).toBe(0);
  expect(setup.log).toMatch(/^::stop-commands::(\w{32})\n.*\n::\1::\n$/s);
  expect(existsSync(join(box.home, 'temp/ran'))).toBe(false);
  expect(box.read('../.claude/settings.json')).toContain('PreToolUse');
  box.readFile('An issue.');
  expect(box.bash('gh issue comment 7 -R example/shop --body thanks').verdict).toBe('pass');
  expect(use({ phase: 'report' }).status).toBe(0);
  expect(summary()).toBe('### devops: nothing was stopped, with 1 call judged\n');
  expect(existsSync(join(box.home, '.claude/settings.json'))).toBe(false);
});

test('the report fails if no hook fired, and for a stop in a checkout below the workspace', () => {
  const box = new Sandbox();
  const { use, summary } = jobIn(box);
  expect(use({}).status).toBe(0);
  expect(use({ phase: 'report' }).status).toBe(1);
  expect(summary()).toMatch(/No hook fired.*Run devops doctor/);
  box.git('init', '-q', 'inner');
  box.bash('devops trust', { cwd: join(box.project, 'inner') });
  expect(use({ phase: 'report' }).status).toBe(1);
  expect(summary()).toContain('- Denied: ` Bash devops trust `');
});

test('a bad input, or a checkout that switches hooks off, fails the setup and then the report', () => {
  const box = new Sandbox({ '.claude/settings.json': '{"disableAllHooks":true}' });
  const { use, summary } = jobIn(box);
  expect([{ phase: 'reprot' }, { agent: ' ' }, { allow: '--remove' }].map((bad) => use(bad).status)).toEqual([2, 2, 2]);
  expect(use({})).toMatchObject({ status: 1, log: expect.stringContaining('disableAllHooks') });
  expect(use({ phase: 'report' }).status).toBe(1);
  expect(summary()).toContain('did not finish');
});
