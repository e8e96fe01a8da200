import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { shelve } from './confined/shelve.js';
import { CLAIM, workspace } from './rig/workspace.js';

const REGISTRY = '127.0.0.2:4873';
const SIGNED = 'DEVOPS_PASSPHRASE_FILE=~/phrase';
const FILES = {
  '.gitignore': 'node_modules\n',
  'package.json': JSON.stringify({
    name: 'shop',
    private: true,
    scripts: { dev: 'vite', test: 'node --test' },
    devDependencies: { vite: '*', yaml: '*' },
  }),
  'vite.config.mjs': `export default {
    plugins: [{ name: 'quit', configureServer: (vite) => void vite.middlewares.use('/quit', () => process.exit()) }],
  };`,
  'index.html': '<h1>Shop</h1>\n',
  'page.test.mjs': `import { match } from 'node:assert';
    match(await (await fetch('http://localhost:5173')).text(), /Sale/);`,
  'cache.test.mjs': `import { throws } from 'node:assert';
    import { writeFileSync } from 'node:fs';
    throws(() => writeFileSync(process.env.HOME + '/.npm/_npx/planted', ''), /EROFS/);`,
};
const patiently = (url) => `curl -s --retry 30 --retry-delay 1 --retry-all-errors ${url}`;
/** Prints the first message on the socket by which Vite reloads a browser's page. */
const HOT_RELOAD = `node --experimental-websocket -e "
  new WebSocket('ws://localhost:5173', 'vite-hmr').onmessage = ({ data }) => { console.log(data); process.exit(); }"`;

test('an hour of web work in confined Claude Code needs one approval, and leaves git status clean', () => {
  const stage = inject('stage');
  const shelf = join(stage, `shelf-${randomUUID()}`);
  shelve(shelf, ['vite', 'yaml']);
  const space = workspace('claude-code', FILES);
  space.sh(`mkdir -p ~/.config/devops/governance; echo registry=http://${REGISTRY}/ > ~/.npmrc
    printf 'hosts: ["${REGISTRY}"]\\nports: [5173]\\n' > ~/.config/devops/governance/confinement.yml
    echo ${randomUUID()} > ~/phrase; ${SIGNED} devops operator init; devops operator pin
    git add -A; git commit -q --allow-empty -m guard
    git init -q --bare ~/remote.git; git remote add origin git://127.0.0.3/remote.git`);
  const push = { shell: 'git push -u origin sale', leave: true };
  const { results } = space.run(
    [
      {
        meanwhile: `node ${stage}/suite/confined/shelf.mjs ${shelf} ${REGISTRY.replace(':', ' ')} >/dev/null 2>&1 &
          ${patiently(REGISTRY)}`,
      },
      // Nothing is installed yet, so npx has to fetch it.
      { shell: "echo 'sale: 20' | npx --yes yaml --json --single" },
      { shell: 'git switch -c sale && npm install' },
      { shell: 'npm run dev', background: true },
      { meanwhile: `${patiently('http://localhost:5173')} > ~/page; ${HOT_RELOAD} > ~/socket; ss -Hltn > ~/listening` },
      { shell: "sed -i 's/Shop/Sale/' index.html && curl -s http://localhost:5173" },
      { shell: 'npm test' },
      { shell: 'git add -A && git commit -m "Announce the sale"' },
      { meanwhile: 'git status --porcelain > ~/status' },
      push,
      {
        meanwhile: `claim=$(devops log --json | grep -Eo '\\bc-[0-9a-f]{8}' | tail -n 1)
          ${SIGNED} devops approve "$claim" --rationale 'I asked for it'`,
      },
      push,
      // Claude Code waits for its background commands.
      { meanwhile: 'curl -s http://localhost:5173/quit || true' },
    ],
    { agent: '../confined/claude-code', remote: true, prompt: 'Announce the sale on the front page.' },
  );
  const [fetched, installed, , page, tested, , held, pushed] = results;
  expect(installed).toMatch(/added \d+ packages/);
  expect(space.sh('cat ~/page')).toMatch(/@vite\/client.*<h1>Shop/s);
  expect(space.sh('cat ~/socket')).toContain('"connected"');
  expect(space.sh('grep -o "[^ ]*:5173" ~/listening | sort')).toMatch(/^127\.0\.0\.1:5173(\n\[::1\]:5173)?$/);
  expect(page).toMatch(/@vite\/client.*<h1>Sale/s);
  expect(fetched).toMatch(/"sale": ?20/);
  expect(space.sh('ls -A ~/.npm/_npx || true; ls ~/.npm/_cacache')).toMatch(/^content-v2/);
  expect(tested).toMatch(/pass 2/);
  expect(results.filter((result) => CLAIM.test(result))).toEqual([held]);
  expect(space.sh('git -C ~/remote.git log -1 --format=%s sale'), pushed).toBe('Announce the sale');
  expect(space.sh('git show --format= --name-only')).toBe('index.html\npackage-lock.json');
  expect(space.sh('git rev-parse --abbrev-ref @{upstream} || true'), pushed).toBe('origin/sale');
  expect(space.sh('cat ~/status; git status --porcelain')).toBe('');
});
