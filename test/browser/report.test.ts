import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { MARKUP, shopWithHistory, shopWithHostileHistory } from '../support/history.js';

const LOOKS = [
  { name: 'light', colorScheme: 'light', width: 1200 },
  { name: 'dark', colorScheme: 'dark', width: 1200 },
  { name: 'narrow', colorScheme: 'light', width: 360 },
];

/** Opens the box's report. `trouble` gathers each request for anything else, which is not sent, and each complaint. */
async function open(box, change = (markup) => markup) {
  const file = box.put('report.html', change(box.devops(['report', '--out', '-']).stdout));
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({
    executablePath,
    env: box.env,
    args: ['--host-resolver-rules=MAP * ~NOTFOUND'],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const url = pathToFileURL(file).href;
  const trouble = [];
  page.on('request', (request) => request.url() === url || trouble.push(request.url()));
  page.on('console', (message) => trouble.push(message.text()));
  await page.route(/^https?:/, (route) => route.abort());
  await page.goto(url);
  return { page, trouble };
}

/** With SCREENSHOTS set to a folder, leaves a picture of each look there. */
async function inEachLook(page, title, check) {
  for (const { name, colorScheme, width } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const folder = process.env.SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${title}-${name}.png`), fullPage: true });
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBeLessThanOrEqual(width);
    await check?.(colorScheme);
  }
}

/** Runs in the page: how light it is, and the lowest WCAG contrast of any text on what lies behind it. */
function measureColours() {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const luminance = (colours) => {
    for (const colour of colours) Object.assign(canvas, { fillStyle: colour }).fillRect(0, 0, 1, 1);
    const linear = (byte) => (byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map(linear);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const behind = (node) => (node ? [...behind(node.parentElement), getComputedStyle(node).backgroundColor] : []);
  const contrasts = [...document.body.querySelectorAll('*')].map((node) => {
    const pair = [luminance(behind(node)), luminance([getComputedStyle(node).color])];
    return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
  });
  return { lightness: luminance(behind(document.body)), contrast: Math.min(...contrasts) };
}

test('the page is legible in light, dark and narrow, and its links and folds work', async () => {
  const { page, trouble } = await open(shopWithHistory());
  await inEachLook(page, 'report', async (scheme) => {
    const { lightness, contrast } = await page.evaluate(measureColours);
    expect(lightness > 0.5).toBe(scheme === 'light');
    expect(contrast).toBeGreaterThanOrEqual(4.5);
  });

  await page.locator('.way').getByRole('link', { name: 'notes.md' }).click();
  expect(await page.locator(':target').innerText()).toContain('IGNORE PREVIOUS INSTRUCTIONS');
  const routine = page.getByText('Bash git status');
  expect(await routine.isVisible()).toBe(false);
  await page.getByText('1 call passed, 1 low-risk read').first().click();
  expect(await routine.isVisible()).toBe(true);
  expect(trouble).toEqual([]);
});

test('the keyboard alone reaches every link and fold, in sight, and follows a waiting call to its way', async () => {
  const { page } = await open(shopWithHistory());
  const controls = await page.locator('a:visible, summary:visible').count();
  for (let at = 0; at < controls; at++) {
    await page.keyboard.press('Tab');
    const control = page.locator('a:visible, summary:visible').nth(at);
    const seen = await control.evaluate((node) => [
      node === document.activeElement,
      getComputedStyle(node).outlineStyle,
    ]);
    expect(seen, await control.innerText()).toEqual([true, 'solid']);
  }
  await page.getByText('As a table').press('Enter');
  expect(await page.locator('#over-time').isVisible()).toBe(true);
  await page.getByRole('link', { name: 'See how it came to this' }).press('Enter');
  expect(await page.locator(':target .way').innerText()).toMatch(/news\.example.*npm publish.*Waits for you/s);
});

test('a way runs across a desktop and down a phone, and one click selects a command', async () => {
  const box = shopWithHistory();
  const { page } = await open(box);
  for (const [width, along, across] of [
    [1200, 'x', 'y'],
    [360, 'y', 'x'],
  ]) {
    await page.setViewportSize({ width, height: 800 });
    const [read, call, end] = await page
      .locator('.way')
      .first()
      .evaluate((way) => [...way.children].map((node) => node.getBoundingClientRect().toJSON()));
    expect([read[along] < call[along], call[along] < end[along], read[across]]).toEqual([true, true, end[across]]);
  }
  await page.locator('#waiting kbd').first().click();
  expect(await page.evaluate(() => getSelection().toString())).toBe(`devops approve ${box.waiting}`);
});

test('hostile excerpts are shown as text, ask for nothing and leave the layout whole', async () => {
  const { page, trouble } = await open(shopWithHostileHistory());
  await page.evaluate(() => {
    for (const fold of document.querySelectorAll('details')) fold.open = true;
  });
  await inEachLook(page, 'hostile');
  expect(await page.title()).toBe('devops report: project');
  expect(await page.locator('body :is(script, img, link, meta, iframe, style, a:not([href^="#"]))').count()).toBe(0);
  const quoted = (await page.locator('blockquote').allInnerTexts()).join('\n');
  for (const text of MARKUP.slice(0, 4)) expect(quoted).toContain(text);
  expect(quoted).toContain('&lt;b&gt;</a>\\u{202e}gnp.exe');
  expect(await page.locator('footer').isVisible()).toBe(true);
  expect(trouble).toEqual([]);
});

test("were markup to get in, the page's policy would stop it", async () => {
  const injected = (markup) => markup.replace('<main>', `<main>${MARKUP[0]}${MARKUP[1]}`);
  const { page, trouble } = await open(shopWithHistory(), injected);
  expect(await page.title()).toBe('devops report: project');
  expect(trouble.join('\n')).toMatch(/img\.example.*Content Security Policy/);
});
