import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE } from './sandbox.js';

export const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(PACKAGE, 'docs'), { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
export const TASKS = PAGES.filter((name) => name.startsWith('docs/tasks/'));

export const page = (name) => readFileSync(join(PACKAGE, name), 'utf8');
export const blocksIn = (text, language) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm'))].map(([, body]) => body);
export const proseOf = (text) => text.replace(/^```[\s\S]*?^```/gm, '');
export const spansIn = (text) =>
  [...text.matchAll(/`([^`]+)`/g)].map(([, span]) => span.replaceAll('\\|', '|').replaceAll('\n', ' '));

/** How a confined command reaches a database of this machine. */
export const RELAY_RECIPE = blocksIn(page('docs/confinement.md'), 'sh').find((block) => block.startsWith('socat '));

export const stepsIn = (text) =>
  blocksIn(text, 'sh')
    .flatMap((block) => block.replace(/ +#.*/g, '').split(/\n| && /))
    .filter(Boolean);

/**
 * Each command of a shell block, and each code span that starts with `devops` or `npm`. The blocks of task pages are
 * left out: test/docs/tasks.test.ts runs every line of those, in order.
 */
export function shownCommands() {
  const found = PAGES.flatMap((name) => [
    ...(TASKS.includes(name) ? [] : stepsIn(page(name))),
    ...spansIn(proseOf(page(name))).filter((span) => /^(devops|npm) /.test(span)),
  ]);
  return [...new Set(found)];
}

/** The first column of the tables of commands. In a row, `control stop`, `pause` stands for two `control` commands. */
export function usages() {
  const [table] = page('docs/commands.md').split('\n## In every command');
  return [...table.matchAll(/^\| (`.*?`) \|/gm)].flatMap(([, cell]) => {
    const spans = spansIn(cell);
    const [group] = spans[0].split(' ');
    return spans.map((span) => `devops ${span.startsWith(group) ? span : `${group} ${span}`}`);
  });
}
