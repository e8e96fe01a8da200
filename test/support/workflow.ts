import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { PACKAGE } from './sandbox.js';

export const yamlIn = (name) => parse(readFileSync(join(PACKAGE, name), 'utf8'));

/** The values of a step's `env` or `with`, with each expression looked up. */
export function filled(values = {}, known) {
  const lookUp = (_, name) => {
    if (!(name in known)) throw new Error(`What is ${name}?`);
    return known[name];
  };
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, String(value).replace(/\$\{\{ (.*?) \}\}/g, lookUp)]),
  );
}

/** As much of GitHub's runner as action.yml needs: its files, and the steps that one use of the action comes to. */
export class Runner {
  files: Record<string, string>;

  constructor(temp) {
    mkdirSync(temp, { recursive: true });
    const names = ['GITHUB_ENV', 'GITHUB_PATH', 'GITHUB_STEP_SUMMARY'];
    for (const name of names) writeFileSync(join(temp, name), '');
    this.files = { RUNNER_TEMP: temp, ...Object.fromEntries(names.map((name) => [name, join(temp, name)])) };
  }

  read(name) {
    return existsSync(this.files[name]) ? readFileSync(this.files[name], 'utf8') : '';
  }

  /** The environment of the next step. */
  env(path) {
    const lines = (name) => this.read(name).split('\n').filter(Boolean);
    const exported = Object.fromEntries(lines('GITHUB_ENV').map((line) => line.split(/=(.*)/).slice(0, 2)));
    return { ...this.files, ...exported, PATH: [...lines('GITHUB_PATH'), path].join(':') };
  }

  stepsOfAction(given, folder = PACKAGE) {
    const { inputs, runs } = yamlIn('action.yml');
    const unknown = Object.keys(given).filter((name) => !(name in inputs));
    if (unknown.length > 0) throw new Error(`The action has no input ${unknown}`);
    const known = Object.fromEntries(
      Object.keys(inputs).map((name) => [`inputs.${name}`, given[name] ?? inputs[name].default]),
    );
    const applies = (condition) => {
      const [, name, value] = /^(\S+) == '(.*)'$/.exec(condition);
      return known[name] === value;
    };
    return runs.steps
      .filter((step) => !step.if || applies(step.if))
      .map(({ name, run, env }) => ({ name, run, env: { ...filled(env, known), GITHUB_ACTION_PATH: folder } }));
  }
}

export const bashArguments = (script) => ['--noprofile', '--norc', '-eo', 'pipefail', '-c', script];
