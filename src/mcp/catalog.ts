import { type Context, openProject } from '../guard/context.js';
import { thisMachine } from '../guard/machine.js';
import { consult, isInstalled, isInUse, type Judgements } from '../pretrained/consult.js';
import { logEvent } from '../state/events.js';
import { Pins, toolsOfOthers } from '../state/mcp-pins.js';
import { Operators } from '../state/operators.js';
import { userFolder } from '../state/store.js';
import { isObject, type JsonObject } from '../text/json.js';
import { tried } from '../text/outcome.js';
import { Problem } from '../text/problem.js';
import { type Checked, checkOffer, nameOfTool, textsOfOffer } from './check.js';
import type { Client } from './client.js';
import { MAX_DEFINITION_CHARS, MAX_PAGES, MAX_TOOLS, MODEL_WAIT_MS } from './limits.js';
import { describeChange, keyOfServer, logObjection, type Objection, objectionTo, report, unlist } from './pinning.js';
import type { Place } from './place.js';
import { keepBounded } from './questions.js';
import type { Server } from './server.js';
import type { Offer } from './survey.js';

export interface Listed {
  definition: JsonObject;
  withheld?: Objection;
  /** The operators' keys when it was weighed. They decide which acceptances count. */
  keys: string;
}

const keysNow = (): string => JSON.stringify(tried(() => new Operators().all()).value ?? null);

/** What the server offers, as far as this connection has seen, and which of it a model may have. */
export class Catalog {
  /** The server has said that its tools changed, and we have not asked since. */
  isStale = false;
  private readonly tools = new Map<string, Listed>();
  /** What this connection has logged. What was withheld before is logged again, since a job reads only its own part of the log. */
  private readonly logged = new Map<string, true>();
  private chosenKey: string | undefined;
  /** The number of the page that each cursor leads to. */
  private readonly cursors = new Map<string, number>();

  constructor(
    private readonly server: Server,
    private readonly place: Place,
    private readonly client: Client,
    private readonly tell: (line: string) => void,
  ) {}

  private get key(): string {
    this.chosenKey ??= keyOfServer(this.server, this.place.cwd, userFolder());
    return this.chosenKey;
  }

  find(name: string): Listed | undefined {
    return this.tools.get(name);
  }

  /** Whether a call can go by the last listing. */
  isCurrent(name: string): boolean {
    return !this.isStale && this.find(name)?.keys === keysNow();
  }

  /** What a pretrained model makes of an offer, for the methods that admit it. */
  async judge(offer: Offer): Promise<Judgements | undefined> {
    const [context] = isInstalled() && offer.tools.length <= MAX_TOOLS ? this.open() : [];
    if (!context || !isInUse(context.config.patterns)) return undefined;
    const judgements = await consult(textsOfOffer(offer), MODEL_WAIT_MS);
    const missed = [...judgements.values()].filter((one) => 'error' in one || one.isPartial);
    const [error] = missed.flatMap((one) => ('error' in one ? one.error : []));
    const fields = { server: this.server.name, definitions: missed.length, pretrained_error: error };
    if (missed.length > 0) tried(() => logEvent(context.store, 'mcp-unjudged', fields));
    return judgements;
  }

  /** Whether the model may have them. Having none is pinned too, so that none can be added later. */
  admitInstructions(instructions: unknown, judgements?: Judgements): boolean {
    const [context, pins] = this.open();
    const [checked] = checkOffer(this.server.name, { instructions, tools: [] }, context.config, { judgements });
    if (checked) return !this.weigh(context, pins, { ...checked, orders: [] }, true);
    pins.pinFirst({ definition: '' });
    return true;
  }

  /** Which tools of a page the model may have. */
  admitPage(page: readonly unknown[], cursor: unknown, next: unknown, judgements?: Judgements): boolean[] {
    // A cursor from an earlier connection carries on where that one stopped.
    const number = cursor ? (this.cursors.get(String(cursor)) ?? this.open()[1].pagesListedFor(this.client.name)) : 0;
    const at = Math.min(number, MAX_PAGES);
    if (next) keepBounded(this.cursors, String(next), at + 1);
    return this.admitTools([page], at, !next, judgements);
  }

  /** For a whole list, which replaces all earlier ones. */
  admitList(pages: readonly unknown[][], judgements?: Judgements): void {
    this.tools.clear();
    this.admitTools(pages, 0, true, judgements);
  }

  /** Each page has one first use, so a listing can be taken up again, but one that never ends keeps no page open. */
  private admitTools(
    pages: readonly (readonly unknown[])[],
    start: number,
    isLast: boolean,
    judgements?: Judgements,
  ): boolean[] {
    const keys = keysNow();
    const [context, pins] = this.open();
    const page = pages.flat();
    const own = [...new Set([...this.tools.keys(), ...page.map(nameOfTool)])];
    if (Math.max(own.length, page.length) > MAX_TOOLS)
      throw new Problem(`the server lists over ${MAX_TOOLS} tools`, 'switch some of its tools off');
    if (page.some((tool) => JSON.stringify(tool).length > MAX_DEFINITION_CHARS))
      throw new Problem(`a tool's definition has over ${MAX_DEFINITION_CHARS} characters`, 'switch that tool off');
    const listedBefore = pins.pagesListedFor(this.client.name);
    const isFirstUse = pages.flatMap((tools, at) => tools.map(() => start + at >= listedBefore));
    const others = toolsOfOthers(context.machine.user, this.key);
    const seen = new Map<string, Listed>();
    const admitted = checkOffer(this.server.name, { tools: [...page] }, context.config, {
      others,
      own,
      judgements,
    }).map((checked, at) => {
      const { tool = '', definition } = checked;
      // Of two tools with one name, a call could reach either.
      if (!isObject(definition) || seen.get(tool)?.withheld) return false;
      const withheld = this.weigh(context, pins, checked, isFirstUse[at] === true);
      seen.set(tool, { definition, withheld, keys });
      return !withheld;
    });
    for (const [name, listed] of seen) this.tools.set(name, listed);
    if (own.length > 0)
      pins.noteListed(this.client.name, own, isLast ? Infinity : Math.max(listedBefore, start + pages.length));
    return admitted;
  }

  /** Instructions name tools, so their orders can be judged only once those are known. */
  reportOrdersIn(instructions: unknown, judgements?: Judgements): void {
    const [context, pins] = this.open();
    const own = [...this.tools].flatMap(([name, { definition }]) => [
      name,
      ...Object.keys(Object(Object(definition.inputSchema).properties)),
    ]);
    const others = toolsOfOthers(context.machine.user, this.key);
    for (const checked of checkOffer(this.server.name, { instructions, tools: [] }, context.config, {
      others,
      own,
      judgements,
    }))
      if (checked.orders.length > 0) this.weigh(context, pins, checked, false);
  }

  /** Lets in what a person has accepted meanwhile. True if there was any. */
  release(): boolean {
    const held = [...this.tools.values()].filter(({ withheld }) => withheld);
    const pins = held.length > 0 ? tried(() => this.open()[1]).value : undefined;
    const freed = held.filter(({ withheld }) => withheld && tried(() => pins?.isAccepted(withheld)).value);
    for (const listed of freed) listed.withheld = undefined;
    return freed.length > 0;
  }

  /** Logs the refusal, since a connection can outlast the job that listed its tools. */
  refuse(withheld: Objection): string {
    tried(() => logObjection(...this.open(), this.server, withheld));
    return `devops refused this call: ${describeChange({ ...withheld, server: this.server.name })}. To see it and accept it, type in your own terminal: devops mcp review\nFor the agent: do not try another way to the same effect. Tell the user; only they can run that command.`;
  }

  private open(): [Context, Pins] {
    const context = openProject(thisMachine(), this.place.root);
    return [context, new Pins(context.store, this.key)];
  }

  private weigh(context: Context, pins: Pins, checked: Checked, isFirstUse: boolean): Objection | undefined {
    const objection = objectionTo(pins, checked, isFirstUse);
    const earlier = pins.waitingFor(checked);
    if (earlier && earlier.id !== (objection && pins.idOf(objection))) unlist(context, earlier);
    if (!objection) return void pins.settle(checked);
    const { mode } = context.config.settings;
    const sighting = `${pins.idOf(objection)} ${objection.reason} ${mode}`;
    if (!this.logged.has(sighting)) {
      logObjection(context, pins, this.server, objection);
      keepBounded(this.logged, sighting, true);
    }
    const news = report(context, pins, this.server, checked, objection);
    if (news) this.tell(`devops: ${news}`);
    return objection.reason === 'orders' || mode === 'audit' ? undefined : objection;
  }
}
