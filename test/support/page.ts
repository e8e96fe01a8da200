import { expect } from 'vitest';

export const decoded = (markup) => markup.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
export const textOf = (markup) => decoded(markup.replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' ')).trim();
export const all = (page, pattern) => [...page.matchAll(pattern)].map(([whole, part]) => part ?? whole);

/** From the element with this id to the end of its section. */
export const partOf = (page, id) =>
  page
    .split(`id="${id}"`)[1]
    .split('</section>')[0]
    .replace(/^[^>]*>/, '');
export const commandsIn = (page, id) => all(partOf(page, id), /<kbd[^>]*>(.*?)<\/kbd>/g).map(decoded);

export function pageOf(box, ...args) {
  const { status, stderr } = box.devops(['report', '--out', 'report.html', ...args]);
  expect(status, stderr).toBe(0);
  return box.read('report.html');
}
