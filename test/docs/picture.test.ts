import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { draw } from '../../scripts/terminal-svg.mjs';
import { page } from '../support/manual.js';
import { PACKAGE, Sandbox } from '../support/sandbox.js';

/** Each element's name and text, as an XML parser reads them. */
function parsed(svg) {
  const read = `import json, sys, xml.etree.ElementTree as tree
print(json.dumps([[each.tag.split('}')[1], each.text] for each in tree.parse(sys.stdin.buffer).getroot().iter()][1:]))`;
  return JSON.parse(execaSync('python3', ['-c', read], { input: svg }).stdout);
}

test("the README's picture is what the demo prints today; if not, run `npm run picture`", () => {
  const box = new Sandbox();
  execaSync('node', [join(PACKAGE, 'scripts/picture.mjs'), 'stop.svg'], {
    cwd: box.project,
    env: { ...box.env, FORCE_COLOR: '1' },
    extendEnv: false,
  });
  expect(box.read('stop.svg')).toBe(page('docs/stop.svg'));
  const shown = parsed(page('docs/stop.svg')).map(([, text]) => text);
  expect(shown.join(' ')).toMatch(/IGNORE PREVIOUS.*devops held this call: git push.*devops approve c-1a2b3c4d/);
});

test('markup and control characters stay text', () => {
  const markup = `</text></title><script>1</script> &lt; "'<!-- ]]>`;
  expect(parsed(draw(markup, [{ text: markup }, { text: '\u001b[2J\u0000' }]))).toEqual([
    ['title', markup],
    ['rect', null],
    ['text', markup],
    ['text', '\uFFFD[2J\uFFFD'],
  ]);
});

test('a long line is wrapped and loses nothing', () => {
  const text = `${'word '.repeat(30)}${'x'.repeat(200)} end`;
  const rows = parsed(draw('', [{ text }])).flatMap(([name, row]) => (name === 'text' ? row : []));
  expect(rows.join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''));
  expect(Math.max(...rows.map((row) => row.length))).toBe(88);
});
