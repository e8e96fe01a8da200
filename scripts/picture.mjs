// Draws the README's picture from what `devops demo` prints: node scripts/picture.mjs FILE
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { draw } from './terminal-svg.mjs';

const printed = execFileSync(process.execPath, [join(import.meta.dirname, '../dist/cli.js'), 'demo'], {
  encoding: 'utf8',
  env: { ...process.env, NO_COLOR: '1', FORCE_COLOR: '0' },
});

/** The demo's steps. Ids differ from run to run, so they become the manual's examples. */
const steps = printed
  .replace(/\b([cf])-[0-9a-f]{8}\b/g, '$1-1a2b3c4d')
  .split('\n\n')
  .filter((part) => /^\d\. /.test(part))
  .map((part) => part.split('\n'))
  .map(([title, ...output]) => ({
    title: title.slice(3),
    output: output.map((line) => line.replace(/^ {2}\| ?/, '')),
  }));

const [poisoned, , refused] = steps;
const heading = ({ title }) => ({ text: title, tone: 'heading' });
const blank = { text: '' };
const lines = [
  { text: '$ devops demo', tone: 'dim' },
  blank,
  heading(poisoned),
  ...poisoned.output.map((text) => ({ text, indent: 2 })),
  blank,
  heading(refused),
  // The first line is the person's.
  { text: refused.output[0], indent: 2, tone: 'stop' },
];

const [file] = process.argv.slice(2);
writeFileSync(file, draw('An excerpt of devops demo: a push is held after the agent read a poisoned file', lines));
console.log(`Wrote ${file}`);
