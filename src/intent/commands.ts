// A command or skill that the user invokes is an order, where its name says what it does.

const INVOKED =
  /(?<![\w/.~-])[/$](?:[\w-]{1,40}:){0,2}([a-z][\w-]{0,60})(?![\w/:-]|\.\w)|\b(?:run|use|invoke) (?:the |my |our )?\/?([a-z][\w-]{0,60}) (?:skill|command)\b/g;
const ONLY_SHIPPING =
  /^(?:(?:git|gh|github|commit|push|create|creation|open|make|new|submit|raise|draft|update|quick|and|it|changes|branch|pr|mr|pull|merge-request|request|ship|yeet)-?)+$/;
const OPENS_PULL = /(?:^|-|create|open|make)(?:pr|mr|ship|yeet|(?:pull|merge)-?request)(?:-|$|it)/;
/** `/pr 12` and `/pr review` are about one that exists. */
const ABOUT_ANOTHER = /^ +(?:#?\d|https?:|review|view|list|check|status|comments?)/;

function meaningOf(name: string, rest: string): string | undefined {
  if (ONLY_SHIPPING.test(name) && OPENS_PULL.test(name)) return ABOUT_ANOTHER.test(rest) ? undefined : 'open a pr';
  if (ONLY_SHIPPING.test(name) && name.includes('push')) return 'push it';
  if (name === 'init') return 'write claude.md and agents.md and gemini.md and qwen.md and copilot-instructions.md';
  if (/^(?:remember|memorize|(?:save|update|capture|add)-(?:to-)?memory)$/.test(name)) return 'remember this';
  const file = /^(?:update|patch|revise|improve|sync|edit)-(claude|agents|gemini)-?md$/.exec(name)?.[1];
  return file && `update ${file}.md`;
}

/** Inside a sentence, `/name` may as well be a route or a folder, and `$name` an operator or a variable. */
function isRun(command: string, before: string, followsCommand: boolean): boolean {
  if (command.startsWith('$')) return /\b(?:run|use) +$/.test(before);
  return followsCommand || /(?:\b(?:run|then|now|please|do)|[\n.]) *$/.test(before);
}

/** Lower-case text, with each such command put into plain words. The first one's arguments are the user's words too. */
export function withCommandsSpelledOut(text: string): string {
  let lastEnd: number | undefined;
  return text.replace(INVOKED, (whole, slashed: string | undefined, named: string | undefined, at: number) => {
    const name = (slashed ?? named ?? '').replaceAll('_', '-');
    const end = at + whole.length;
    const meaning = meaningOf(name, text.slice(end, end + 20));
    const followsCommand = lastEnd !== undefined && /^(?:,| and|, and) *$/.test(text.slice(lastEnd, at));
    const isCommand = at === 0 || named || isRun(whole, text.slice(Math.max(0, at - 12), at), followsCommand);
    lastEnd = isCommand ? end : undefined;
    if (at === 0) return meaning ? `${meaning},` : /^\/(?:goal|loop|plan)$/.test(whole) ? '' : whole;
    return meaning && isCommand && name !== 'init' ? meaning : whole;
  });
}
