import { hostOf } from '../hosts.js';
import { isCalled, option } from './calls.js';
import { type Call, holdsOf, named, SECRET, unknown, type Value } from './value.js';

/** Libraries, and pytest's fixtures for them, that answer in place of one client. */
const ANSWERS_FOR = new Map([
  ['responses', 'requests'],
  ['requests_mock', 'requests'],
  ['respx', 'httpx'],
  ['respx_mock', 'httpx'],
  ['httpx_mock', 'httpx'],
  ['aioresponses', 'aiohttp'],
]);
const TURNS_ON = /^\w+(?:\.(?:activate|start|mock|Mocker|RequestsMock|aioresponses))?$/;
/** These let through whatever is not for a host that they were given. */
const ANSWERS_HOST = /^(?:nock|msw\.(?:http|rest)\.\w+)$/;
const LETS_THROUGH = /^(?:real_http|wraps|spy|passthru_prefixes|allowUnmocked)$/;
const REPLACES =
  /^(?:(?:vi|jest)\.(?:mock|doMock|stubGlobal)|mock\.(?:module|method)|sinon\.stub|patch|patch\.object|monkeypatch\.setattr)$/;
const GLOBAL = /^(?:globalThis|global|window)$/;
const IN_MEMORY = /^httpx\.(?:Mock|ASGI|WSGI)Transport$/;
const FAKE = '<fake>';

export const isFixture = (name: string): boolean =>
  /^(?:\w+_mock)$/.test(name) ? ANSWERS_FOR.has(name) : /^(?:mocker|monkeypatch)$/.test(name);

function replacedName([first, second]: readonly Value[]): string {
  if (!first?.origin && !first?.items) return first?.text.replace(/^node:|\/promises$/g, '') ?? '';
  return GLOBAL.test(first.origin ?? '') ? (second?.text ?? '') : `${first.origin ?? ''}.${second?.text}`;
}

/** What a test has replaced so far, by the calls that it was seen to make. */
export class Mocks {
  /** Dotted names, modules and hosts. */
  private names: readonly string[] = [];

  constructor(private readonly isTest: boolean) {}

  get active(): readonly string[] {
    return this.names;
  }

  add(name: string): void {
    if (this.isTest && name && !this.names.includes(name)) this.names = [...this.names.slice(-200), name];
  }

  /** What `work` replaces ends with it. */
  during<Result>(added: readonly string[], work: () => Result): Result {
    const before = this.names;
    for (const name of added) this.add(name);
    const result = work();
    this.names = before;
    return result;
  }

  /** Takes note of a call that sets up a mock, and gives its result. Undefined for any other call. */
  note(call: Call): Value | undefined {
    const { path, args } = call;
    const client = ANSWERS_FOR.get(path.replace(/\..*/, ''));
    const isReal = option(args, LETS_THROUGH) !== undefined || /pass_?thr/i.test(path);
    if (client) {
      if (isReal) this.names = this.names.filter((name) => name !== client);
      else if (TURNS_ON.test(path)) this.add(client);
      return named(path, holdsOf(args));
    }
    if (isReal) return undefined;
    if (/^httpx\.(?:Async)?Client$/.test(path) && !option(args, /^(?:mounts|prox\w+)$/)) {
      const isInMemory = IN_MEMORY.test(option(args, /^transport$/)?.origin ?? '') || option(args, /^app$/);
      return isInMemory ? named(`${FAKE}.httpx`, holdsOf(args)) : undefined;
    }
    // A spy calls through until it is given an answer.
    if (isCalled(call, /^spyOn$/)) return named(`<spy>${replacedName(args)}`);
    const [, spied] = /^<spy>(.+?)\.mock(?:Implementation|Resolved|Rejected|Return)\w*$/.exec(path) ?? [];
    if (spied) this.add(spied);
    else if (ANSWERS_HOST.test(path)) this.add(`//${hostOf(args[0]?.text ?? '')}`);
    else if (
      isCalled(call, REPLACES) &&
      /^(?:\w*mock\w*|vi|vitest|jest|@jest|bun:test|test|sinon|unittest|monkeypatch)\b/.test(path)
    )
      this.add(replacedName(args));
    else return undefined;
    return unknown(holdsOf(args));
  }

  /** Python patches a name where it is used, as in `app.api.requests.post` or `app.api.urlopen`. */
  private replaces(name: string, path: string, isImported: boolean): boolean {
    const parts = name.split('.');
    const tails = parts
      .map((_, at) => parts.slice(at).join('.'))
      .filter((tail) => isImported || tail === name || tail.includes('.'));
    const [root] = path.split('.');
    const isImportedByName = isImported && parts.length > 1 && /^(?:urllib|subprocess)$/.test(root ?? '');
    return (
      tails.some((tail) => `${path}.`.startsWith(`${tail}.`)) || (isImportedByName && path.endsWith(`.${parts.at(-1)}`))
    );
  }

  /**
   * A mock may be undone in ways that we do not follow, so none excuses a call that carries what was read. Only the
   * application's own code may carry a secret, as every client of an API does.
   */
  covers({ path, args }: Call, isImported: boolean): boolean {
    const holds = holdsOf(args);
    if (holds !== 0 && !(isImported && holds === SECRET)) return false;
    const address = args.find(({ text }) => text.includes('://'));
    const host = address && this.names.length > 0 && `//${hostOf(address.text)}`;
    const isScript = /^(?:fetch|node-fetch|axios|got|ky|superagent|https?)\b/.test(path);
    return (
      path.startsWith(FAKE) ||
      this.names.some((name) => (isScript && name === host) || this.replaces(name, path, isImported))
    );
  }

  /** Whether a function of the application's own, or its whole module, is replaced. */
  coversOwn(name: string, module: string | undefined, args: readonly Value[]): boolean {
    const stem = (path: string): string => path.replace(/(?:\/index)?(?:\.[cm]?[jt]sx?)?$/, '').replace(/.*\//, '');
    const isIt = (one: string): boolean =>
      /^[.@~].*\//.test(one) ? stem(one) === stem(module ?? '') : name !== '' && one.endsWith(`.${name}`);
    return holdsOf(args) === 0 && this.names.some(isIt);
  }
}
