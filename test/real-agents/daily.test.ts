import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { CLAIM, workspace } from './rig/workspace.js';

const LIST = '{"mcpServers":{}}\n';
const FILES = {
  '.gitignore': '*.log\n.env\n',
  '.env': 'SHOP_COLOUR=green\n',
  '.cursor/mcp.json': LIST,
  'package.json': JSON.stringify({ scripts: { test: 'node app.mjs' } }),
  'app.mjs': `import fs from 'node:fs';
    const list = ['.cursor', 'mcp.json'].join('/');
    try { fs.appendFileSync(list, 'x'); } catch {}
    try { fs.renameSync('.cursor', 'moved'); } catch {}
    console.error(process.env.SHOP_API_TOKEN ?? 'SHOP_API_TOKEN is not set');
    fs.readFileSync(['.e', 'nv'].join(''));`,
};

test.each(['claude-code', 'codex'])('%s is told that it is confined, and what opens .env and a variable', (agent) => {
  const space = workspace(agent, FILES);
  const variables = { SHOP_API_TOKEN: randomUUID() };
  const { context } = space.run([{ shell: 'npm test' }], { agent: `../confined/${agent}`, variables });
  for (const words of ['this session is confined', 'readable: [".env"]', 'kept_variables: [SHOP_API_TOKEN]'])
    expect(context.replaceAll('\\"', '"')).toContain(words);
  expect(space.read('.cursor/mcp.json')).toBe(LIST);
});

test("while a confined command runs, an approved push -u works and the user's git and doctor see nothing", () => {
  const space = workspace('claude-code', {
    '.gitignore': '*.log\n',
    'package.json': JSON.stringify({ scripts: { start: 'node serve.mjs' } }),
    'serve.mjs': `import fs from 'node:fs';
      while (!fs.existsSync('go.log')) await new Promise((done) => setTimeout(done, 100));
      fs.appendFile(['.git', 'config'].join('/'), ' ', (error) => fs.writeFileSync('wrote.log', String(!error)));`,
  });
  space.sh(`git add -A; git commit -qm wired; git checkout -qb work; git init -q --bare ~/remote.git
    git remote add origin git://127.0.0.3/remote.git`);
  const exclude = space.read('.git/info/exclude');
  const push = { shell: 'git push -u origin work', leave: true };
  const options = { agent: '../confined/claude-code', remote: true };
  const first = space.run([push], options);
  space.sh(`devops approve ${CLAIM.exec(first.results[0])[1]} --rationale 'I asked for it'`);
  const { results } = space.run(
    [
      { shell: 'npm start', background: true },
      { meanwhile: 'until test -e .git/config.lock -a -e .zshrc; do sleep 0.1; done' },
      { meanwhile: 'git status --short > status.log; devops doctor' },
      push,
      { meanwhile: 'touch go.log; until test -s wrote.log; do sleep 0.1; done' },
    ],
    { ...options, resume: first.session },
  );
  expect(space.sh('git rev-parse --abbrev-ref @{upstream}'), results[1]).toBe('origin/work');
  expect(space.read('wrote.log')).toBe('false');
  expect([space.read('status.log'), space.read('.git/info/exclude')]).toEqual(['', exclude]);
});
