import { type Html, html } from './html.js';

const WORDS: [word: string, meaning: string][] = [
  ['Call', 'One use of a tool by an agent: a command, an edit, a web request.'],
  [
    'Outside content',
    'Text that someone else could have written: a web page, an issue, a file. The terminal calls a session that has read some "tainted".',
  ],
  ['Prompt injection', 'Content that tries to give the agent orders.'],
  [
    'Finding',
    'Content that looks like an injection. One of high risk has an id (f-…), and until a person clears it the session needs approval for anything but reading. The terminal calls such a session "flagged".',
  ],
  ['Asked', "The agent's own prompt put the call to you."],
  [
    'Held',
    'The call did not run, and waits for your answer in a terminal under an id (c-…). The terminal calls this a "claim".',
  ],
  ['Denied', 'The call did not run, and no approval lifts that.'],
  [
    'Effect',
    'What a call would do, such as push or publish. A rule allows or denies an effect. exec means running a program.',
  ],
  ['Audit mode', 'The guard notes what it would have stopped, and lets it run.'],
];

export const GLOSSARY: Html = html`<section id="words"><h2>Words on this page</h2>
<dl class="card">${WORDS.map(([word, meaning]) => html`<dt>${word}</dt><dd>${meaning}</dd>`)}</dl></section>`;
