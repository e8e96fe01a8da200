import type { Effect } from '../effect.js';
import { derivedFrom, isArbitrary, isKnown, SECRET, SOME_FILE, UNKNOWN } from '../unknown.js';
import type { World } from '../world.js';
import {
  Analysis,
  hasLiveSubscript,
  type Input,
  type Interpreter,
  isLiveSubscript,
  Shell,
  TooComplex,
} from './analysis.js';
import { runBuiltin } from './builtins.js';
import { expandText, expandWord } from './expand.js';
import { readFile, writeFile } from './files.js';
import { expandAgain, refuse } from './hidden.js';
import { runMisplaced } from './misplaced.js';
import { isHereDocument, showsPlainVariables } from './pipelines.js';
import { runProgram } from './program.js';
import { onEach } from './runners.js';
import { parseLive, parseScript } from './syntax.js';
import type { Node, Redirect } from './tree.js';
import { setVariable } from './variables.js';

const VIA = 'the shell';
const STANDARD_OUTPUT = /^\/dev\/(?:stdout|fd\/1)$/;
const SOCKET = /^\/dev\/(?:tcp|udp)\/([^/]*)/;
/** Functions that the shell calls by itself, with arguments of its own. */
const HOOK =
  /^(?:command_not_found_handler?|TRAP[A-Z\d]+|chpwd|precmd|preexec|periodic|zshexit|zshaddhistory|zsh_directory_name)$/;

type Command = Extract<Node, { kind: 'command' }>;

function redirected(
  shell: Shell,
  redirects: readonly Redirect[],
  given: Input | undefined,
  run: (input?: Input) => string,
): string {
  let input = given;
  // Another descriptor leaves standard input as it is, but a secret on it is still within the command's reach.
  const receive = ({ isStandard }: Redirect, from: Input): void => {
    if (isStandard) input = from;
    else if (from.text.includes(SECRET)) input = { isPiped: false, ...input, text: (input?.text ?? '') + SECRET };
  };
  const outputs: [Redirect, string][] = [];
  for (const redirect of redirects) {
    if (redirect.kind === 'text') {
      receive(redirect, { text: expandText(shell, redirect.word), isPiped: false });
      continue;
    }
    for (const path of expandWord(shell, redirect.word)) {
      if (redirect.kind !== 'read' || SOCKET.test(path)) outputs.push([redirect, path]);
      else receive(redirect, { text: readFile(shell, path, VIA)(), isPiped: path.startsWith('/dev/fd/') });
    }
  }
  // Files are opened before the command can change the folder.
  const opener = shell.child();
  const printed = run(input);
  for (const [{ kind, isStandard }, path] of outputs) {
    const target = SOCKET.exec(path)?.[1];
    if (target !== undefined) shell.add({ kind: printed.includes(SECRET) ? 'send-secret' : 'send', via: VIA, target });
    else writeFile(opener, path, VIA, { text: isStandard ? printed : UNKNOWN, appends: kind === 'append' });
  }
  return outputs.some(([{ isStandard }, path]) => isStandard && !STANDARD_OUTPUT.test(path)) ? '' : printed;
}

function command(shell: Shell, { assignments, words, redirects }: Command, input: Input | undefined): string {
  const argv = words.flatMap((word) => expandWord(shell, word, input));
  // Before a command, an assignment is for that command alone.
  const own = argv.length > 0 && assignments.length > 0 ? shell.child() : shell;
  for (const { name, values, isPlain } of assignments) {
    const value = values.map((word) => expandText(shell, word, input)).join(' ');
    setVariable(own, name, isPlain ? value : derivedFrom(value, shell.variable(name) ?? ''), argv.length > 0);
  }
  const kept = shell.variable('standard input');
  const standard = input ?? (kept === undefined ? undefined : { text: kept, isPiped: !isKnown(kept) });
  const printed = redirected(shell, redirects, argv.length > 0 ? standard : input, (given) =>
    argv.length > 0
      ? runWords(own, onEach(argv, argv.includes(`./${SOME_FILE}`) ? SOME_FILE : ''), given)
      : (given?.text ?? ''),
  );
  shell.folders = own.folders;
  return printed;
}

function runWords(shell: Shell, argv: readonly string[], input?: Input): string {
  const { analysis } = shell;
  analysis.spend(argv.length);
  analysis.subscript = argv.find(isLiveSubscript) ?? analysis.subscript;
  return analysis.nested(() => {
    const body = shell.functions.get(argv[0] ?? '');
    if (!body || analysis.open.has(body))
      return analysis.ownership.inCommand(
        argv,
        () => runBuiltin(shell, argv, input) ?? runMisplaced(shell, argv, input) ?? runProgram(shell, argv, input),
      );
    const { parameters, shadowed } = shell;
    shell.parameters = argv.slice(1);
    shell.shadowed = new Map();
    analysis.open.add(body);
    const printed = walk(shell, body, input);
    analysis.open.delete(body);
    for (const [name, value] of shell.shadowed) shell.assign(name, value);
    Object.assign(shell, { parameters, shadowed });
    if (shell.mayLackFunction(argv[0] ?? ''))
      analysis.ownership.inCommand(argv, () => runProgram(shell.child(), argv, input));
    return printed;
  });
}

function maybe(shell: Shell, work: (branch: Shell) => string): string {
  const branch = shell.child();
  const printed = work(branch);
  shell.join(branch);
  return isKnown(printed) && printed !== '' ? derivedFrom(printed) : printed;
}

/** After `&&` a command sees what the one before it did; after the whole chain, only the first has surely run. */
function chain(shell: Shell, nodes: readonly Node[], operators: readonly string[], input: Input | undefined): string {
  let printed = nodes[0] ? walk(shell, nodes[0], input) : '';
  let branch = shell.child();
  for (const [index, node] of nodes.slice(1).entries()) {
    if (operators[index] === '||') {
      shell.join(branch);
      branch = shell.child();
      const other = walk(branch, node, input);
      if (other.trim()) printed = derivedFrom(printed, other);
      shell.join(branch);
      branch = shell.child();
    } else {
      printed += walk(branch, node, input);
    }
  }
  shell.join(branch);
  return printed;
}

/** The second round sees what the first one changed. Known lines of input each get a round, for `while read`. */
function loop(shell: Shell, body: Node, input: Input | undefined): string {
  const lines =
    input && isKnown(input.text) ? new Set(input.text.replaceAll('\0', '\n').split('\n').filter(Boolean)) : [];
  for (const text of lines) walk(shell.child(), body, { text, isPiped: false });
  return walk(shell, body, input) + walk(shell, body, input);
}

function walk(shell: Shell, node: Node, input?: Input): string {
  shell.analysis.spend();
  switch (node.kind) {
    case 'command':
      return command(shell, node, input);
    case 'sequence':
      return node.nodes.map((inner) => walk(shell, inner, input)).join('');
    case 'chain':
      return chain(shell, node.nodes, node.operators, input);
    case 'pipeline': {
      let piped = input;
      let last = shell;
      for (const [index, inner] of node.nodes.entries()) {
        last = shell.child();
        if (index === 0 && showsPlainVariables(shell, node.nodes)) {
          shell.analysis.keeping(
            ({ kind }) => kind !== 'read-credentials',
            () => walk(last, inner),
          );
          piped = { text: UNKNOWN, isPiped: true };
        } else {
          const text = walk(last, inner, piped);
          piped = { text, isPiped: !(isKnown(text) && isHereDocument(shell, inner)) };
        }
      }
      // zsh runs the last command in the shell itself.
      shell.join(last);
      return piped?.text ?? '';
    }
    case 'subshell':
      return walk(shell.child(), node.body, input);
    case 'branch':
      return maybe(shell, (branch) => walk(branch, node.body, input));
    case 'loop':
      return maybe(shell, (branch) => loop(branch, node.body, input));
    case 'for': {
      const values = [...new Set(node.words.flatMap((word) => expandWord(shell, word, input)))];
      return (values.length > 0 ? values : [UNKNOWN])
        .map((value) => {
          setVariable(shell, node.name, value, false);
          return walk(shell, node.body, input);
        })
        .join('');
    }
    case 'function':
      shell.define(node.name, node.body);
      if (HOOK.test(node.name)) walk(Object.assign(shell.child(), { parameters: undefined }), node.body);
      return '';
    case 'redirected':
      return redirected(shell, node.redirects, input, (given) => walk(shell, node.body, given));
    case 'expansion':
      for (const word of node.words) expandText(shell, word, input);
      return '';
    case 'arithmetic': {
      const text = hasLiveSubscript(node.text) ? node.text : shell.analysis.subscript;
      shell.analysis.subscript = undefined;
      if (text) expandAgain(shell, VIA, text);
      return '';
    }
    case 'broken':
      refuse(shell, VIA, node.guess);
      return UNKNOWN;
  }
}

const interpreter: Interpreter = {
  node: (shell, node, input) =>
    shell.analysis.nested(() => shell.analysis.ownership.inCode(() => walk(shell, node, input))),
  words: runWords,
  live(shell, text) {
    shell.analysis.spend(text.length);
    return shell.analysis.nested(() => expandText(shell, parseLive(text)));
  },
  export: (shell, name, value) => setVariable(shell, name, value, true),
  script(shell, text, input) {
    shell.analysis.spend(text.length + (text.length * shell.analysis.echoed.size) / 100);
    // Unknown text in a script can be more commands, wherever it stands.
    if (isArbitrary(text)) shell.add({ kind: 'unresolved', via: VIA });
    for (const [asBash, asZsh] of shell.analysis.echoed) {
      if (text.includes(asBash))
        interpreter.node(shell.child(), parseScript(text.replaceAll(asBash, () => asZsh)), input);
    }
    return interpreter.node(shell, parseScript(text), input);
  },
};

/** Lends a fresh shell to `work`, and returns the effects of all that was judged in it. It never throws. */
export function analyse(world: World, cwd: string, work: (shell: Shell) => void): Effect[] {
  const analysis = new Analysis(world, interpreter);
  try {
    work(new Shell(analysis, cwd));
  } catch (error) {
    // A RangeError is the parser's own recursion running out of stack.
    if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
    analysis.effects.push({ kind: 'too-complex', via: VIA });
  }
  return analysis.effects;
}

/** Judges a whole command line. Agents keep a shell's functions between calls, so each is judged even if not called. */
export function runCommandLine(shell: Shell, text: string): void {
  interpreter.script(shell, text);
  for (const body of shell.functions.values()) {
    const isDefinite = ({ kind, target }: Effect): boolean => kind !== 'unresolved' && isKnown(target ?? '');
    shell.analysis.keeping(isDefinite, () => walk(shell.child(), body));
  }
}
