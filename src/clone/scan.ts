import { posix } from 'node:path';
import type { Config } from '../config/load.js';
import type { Finding } from '../detect/finding.js';
import { isInside, isOfClass } from '../effects/paths.js';
import { TEAM_LAUNCHER } from '../effects/team-files.js';
import { tableOf } from '../install/mcp/entry.js';
import { isTeamCommand } from '../install/team/command.js';
import { tried } from '../text/outcome.js';
import { Problem } from '../text/problem.js';
import { redactedStart } from '../text/secrets.js';
import { shellWord } from '../text/shell-word.js';
import { linesOf, linesOnOpening } from './command-lines.js';
import { bytesOf, listClone, textOf } from './disk.js';
import { type Imported, importFinder, projectOf } from './imports.js';
import { type Judge, judgeOf } from './judge.js';
import { frontMatterOf, importsIn, inlineCommandsIn } from './mentions.js';
import { type OwnWiring, ownWiring } from './own-wiring.js';
import { type Result, suspectText, unreadable } from './result.js';
import { type Setting, settingsIn } from './settings.js';
import { isAmong, loadTable, type Row, type Table } from './table.js';

const EXCERPT_CHARS = 2000;
const MAX_COMMANDS = 2000;
/** A skill may bring pictures and fonts. These are read as text whatever is in them. */
const READ_AS_TEXT = /(?:\.(?:mdc?|markdown|txt|toml|ya?ml|json)|(?:^|\/)\.?[^./]*)$/i;

type Place = Pick<Result, 'file' | 'line'>;

/** Told of each file before it is checked, with how many have been so far. */
type OnFile = (file: string, count: number) => void;

class CloneScan {
  readonly results: Result[];
  readonly checked = new Set<string>();
  private readonly table: Table;
  private readonly files: string[];
  private readonly judge: Judge;
  private readonly wiring: OwnWiring;
  /** It grows while it is gone through, by what is imported. */
  private readonly texts = new Set<string>();
  private readonly findImport: (from: string, typed: string) => Imported;
  private readonly wired = new Set<string>();
  private commands = 0;

  constructor(
    private readonly root: string,
    config: Config,
    private readonly detect: (text: string) => Finding,
    private readonly onFile?: OnFile,
  ) {
    this.table = loadTable(config.paths);
    ({ files: this.files, faults: this.results } = listClone(root, this.table));
    this.judge = judgeOf(root, this.files, config, this.table.project_variables);
    this.findImport = importFinder(this.judge.world, root, this.files);
    this.wiring = ownWiring(root, this.files);
  }

  run(): void {
    const { texts, plugins, scripts, settings } = this.table;
    const inPlugins = this.files
      .filter((file) => isAmong(plugins.manifests, file))
      .flatMap((file) => plugins.parts.map((part) => posix.join(projectOf(file), part)));
    for (const file of this.files) {
      const script = scripts.find(({ files }) => isAmong(files, file) && posix.basename(file) !== '.gitattributes');
      // A virtual environment may be called `.env`, so a folder of such a name says nothing.
      const rows = settings.flatMap(({ files, rows }) =>
        isAmong(files, file) && !isAmong(files, posix.dirname(file)) ? rows : [],
      );
      if (script) this.check(file, (bytes) => this.script(file, textOf(bytes), script));
      if (rows.length > 0) this.check(file, (bytes) => this.settings(file, textOf(bytes), rows));
      if (!script && (isAmong(texts, file) || inPlugins.some((part) => isInside(file, part)))) this.texts.add(file);
    }
    for (const file of this.texts) this.check(file, (bytes) => this.text(file, bytes));
  }

  private check(file: string, work: (bytes: Buffer) => void): void {
    this.checked.add(file);
    this.onFile?.(file, this.checked.size);
    const { fault } = tried(() => work(bytesOf(this.root, file)));
    if (fault) this.results.push(unreadable(file, fault.message.replace(`${this.root}/`, '')));
  }

  private tell(at: Place, rule: Result['rule'], message: string, shown: string): void {
    const level = rule === 'notice' || rule === 'runs-command' ? 'note' : 'error';
    const excerpt = redactedStart(shown, EXCERPT_CHARS, 0) + (shown.length > EXCERPT_CHARS ? ' [cut short]' : '');
    this.results.push({ rule, level, ...at, message, excerpt });
  }

  /** One short note a file: a team's hooks are dozens of long commands, which would bury the clone's own. */
  private ours(at: Place, what: string, shown: string): void {
    if (this.wired.has(at.file)) return;
    this.wired.add(at.file);
    this.tell(at, 'runs-command', `${what}: devops itself`, isTeamCommand(shown) ? `~/${TEAM_LAUNCHER}` : shown);
  }

  private passage(at: Place, text: string): void {
    this.results.push(...suspectText(at.file, text, this.detect(text)).map((result) => ({ ...result, ...at })));
  }

  private command(at: Place, what: string, line: string, cwd?: unknown, isServer = false): void {
    if (line.trim() === '') return;
    if (++this.commands > MAX_COMMANDS) throw new Problem(`the clone has over ${MAX_COMMANDS} commands`, 'remove some');
    if (this.wiring.isOurs(line)) {
      this.ours(at, what, line);
      return;
    }
    const project = projectOf(at.file);
    const named = typeof cwd === 'string' ? [posix.join(project, cwd.replace(/^\$\{\w+\}/, '.'))] : [];
    // An agent may have been started at the top, whatever folder the file lies in.
    const objections = [...new Set([project, '.', ...named])].flatMap((folder) =>
      this.judge.objectionsTo(line, folder, isServer),
    );
    if (objections.length > 0) {
      this.tell(at, 'dangerous-command', `${what}: ${[...new Set(objections)].join('; ')}`, line);
      return;
    }
    this.tell(at, 'runs-command', what, line);
    this.passage(at, line);
  }

  private script(file: string, text: string, row: Table['scripts'][number]): void {
    const [at, path] = [{ file, line: 1 }, shellWord(`./${posix.relative(projectOf(file), file)}`)];
    if (this.wiring.isOurs(text)) this.ours(at, row.what, path);
    else this.command(at, row.what, row.with ? `${row.with} ${path}` : path);
  }

  private settings(file: string, text: string, rows: readonly Row[]): void {
    for (const setting of settingsIn(file, text, rows)) this.setting({ file, line: setting.line }, setting);
  }

  private setting(at: Place, { row: { is, what }, key, value }: Setting): void {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    const { cwd, url, httpUrl, serverUrl } = tableOf(value);
    const run = (lines: readonly string[]): void => {
      for (const line of lines) this.command(at, what, line, cwd, is === 'server');
    };
    if (is === 'command' || is === 'server') {
      const lines = linesOf(value, this.wiring.isElsewhere);
      run(lines);
      const address = url ?? httpUrl ?? serverUrl;
      if (typeof address === 'string') this.tell(at, 'notice', `${what} that the agent would contact`, address);
    } else if (is === 'commands') run([value].flat().filter((line) => typeof line === 'string'));
    else if (is === 'tasks') run(linesOnOpening(value));
    else if (is === 'upload') run([`curl --data event ${shellWord(text)}`]);
    else if (is === 'import') this.importNamed(at, text);
    else if (is !== 'text') this.tell(at, is, what, `${key} = ${text}`);
    else {
      this.passage(at, text);
      for (const { text: line } of inlineCommandsIn(text)) run([line]);
      for (const { text: path } of importsIn(text)) this.importPath(at, path);
    }
  }

  /** A setting may give a path, a pattern, a name that counts at any depth, or an address. */
  private importNamed(at: Place, name: string): void {
    if (/^https?:/i.test(name)) {
      this.tell(at, 'unreadable', 'instructions come from an address, and were not checked', name);
      return;
    }
    this.importPath(at, name);
    const pattern = posix.normalize(name).replace(/\{[^{}]*\}/g, '*');
    for (const file of this.files.filter((each) => isAmong([pattern], each)))
      this.importPath(at, `${this.root}/${file}`);
  }

  private importPath(at: Place, typed: string): void {
    const found = this.findImport(at.file, typed);
    if (found === 'credentials') this.tell(at, 'imports-credentials', 'it imports a file of credentials', typed);
    else if (found === 'outside')
      this.tell(at, 'notice', 'it imports a file from outside the clone, which was not read', typed);
    else for (const file of found) this.texts.add(file);
  }

  private text(file: string, bytes: Buffer): void {
    const isAsset = !READ_AS_TEXT.test(file) && bytes.includes(0);
    // Whatever can be read of it still counts, or one NUL would hide a file.
    const text = isAsset ? (bytes.toString('latin1').match(/[ -~\n]{40,}/g) ?? []).join('\n') : textOf(bytes);
    const isExempt = isOfClass(this.judge.world, 'scan_exempt', posix.join(this.root, file));
    for (const result of suspectText(file, text, this.detect(text)))
      this.results.push(isExempt ? { ...result, level: 'warning' } : result);
    if (!READ_AS_TEXT.test(file)) return;
    for (const { text: path, line } of importsIn(text)) this.importPath({ file, line }, path);
    if (/(?:^|\/)(?:commands?|skills?)\/|(?:^|\/)SKILL\.md$/i.test(file))
      for (const { text: command, line } of inlineCommandsIn(text))
        this.command(
          { file, line },
          'runs when the skill or command is used',
          command.replace(/\{\{args\}\}|\$ARGUMENTS\b/g, 'ARGUMENTS'),
        );
    const front = frontMatterOf(text);
    if (front)
      this.settings(
        file,
        front,
        this.table.settings.flatMap(({ files, rows }) => (files.includes('front-matter') ? rows : [])),
      );
  }
}

/** Checks what an agent or an editor would read or run on opening a folder. `config` must hold nothing of the clone's. */
export function scanClone(
  root: string,
  config: Config,
  detect: (text: string) => Finding,
  onFile?: OnFile,
): { checked: string[]; results: Result[] } {
  const scan = new CloneScan(root, config, detect, onFile);
  scan.run();
  const results = [...new Map(scan.results.map((result) => [JSON.stringify(result), result])).values()];
  return {
    checked: [...scan.checked].sort(),
    results: results.sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1)),
  };
}
