import { openProject } from '../guard/context.js';
import { MAX_SCAN_CHARS } from '../guard/examine.js';
import { thisMachine } from '../guard/machine.js';
import { consult, isInUse, type Judgements } from '../pretrained/consult.js';
import { isObject } from '../text/json.js';
import { Problem } from '../text/problem.js';
import type { Catalog } from './catalog.js';
import { scanAs } from './check.js';
import type { Client } from './client.js';
import { guardContent, joined, type Reading } from './content.js';
import type { Admitted, Gate } from './gate.js';
import { type Edits, edited, itemsOf, type Node, nodeAt } from './json-tree.js';
import { MODEL_WAIT_MS } from './limits.js';
import { piecesIn } from './pieces.js';
import type { Place } from './place.js';
import { keepBounded, markImpostors } from './questions.js';
import type { Opened, Sessions } from './sessions.js';
import { type Message, refusalOf } from './wire.js';

/** These reach a model, so they are recorded even when nothing is found. */
const FOR_THE_MODEL = /^(?:prompts\/get|sampling\/createMessage|tasks\/(?:get|result))$/;

export interface Parts {
  server: string;
  place: Place;
  client: Client;
  catalog: Catalog;
  sessions: Sessions;
  gate: Gate;
  tell(line: string): void;
}

/** Makes each message of the server's fit for the client. What needs no change keeps its bytes. */
export class Inbound {
  private readonly tasks = new Map<string, Admitted>();
  private instructions: unknown;
  private ofInstructions: Judgements | undefined;

  constructor(private readonly parts: Parts) {}

  /** `asked` is the request that it answers, and `admitted` how that passed the gate. */
  async guard(message: Message, asked?: Message, admitted?: Admitted): Promise<string> {
    const { server, catalog, sessions, gate, client, tell } = this.parts;
    const edits: Edits = new Map();
    const checked = asked && !message.value.error ? await this.checkOffer(message, asked, edits) : undefined;
    const pieces = piecesIn(
      message.tree,
      new Set([checked, asked && nodeAt(message.tree, 'id'), nodeAt(message.tree, 'method')]),
    );
    const method = asked?.method ?? message.method ?? 'error';
    const isTask = /^(?:notifications\/)?tasks\b/.test(method);
    const origin = admitted ?? (isTask ? this.tasks.get(String((asked ?? message).body.taskId)) : undefined);

    if (origin || FOR_THE_MODEL.test(method) || (await this.isDoubtful(joined(pieces), asked !== undefined))) {
      // A session may have ended, and its keys with it, while a task ran.
      const opened: Opened = admitted ?? { context: sessions.current() };
      const tool = origin?.message.method === 'tools/call' ? catalog.find(String(origin.message.body.name)) : undefined;
      const reading: Reading = {
        context: opened.context,
        call: origin?.call ?? {
          name: `mcp__${server}__get_${method.replace(/\W/g, '_')}`,
          input: {},
          cwd: this.parts.place.cwd,
        },
        effects: origin?.effects,
        room: origin || isTask ? client.room : undefined,
        outputSchema: tool ? tool.definition.outputSchema : false,
        mayBePage: method === 'resources/read' && String(asked?.body.uri).startsWith('ui://'),
      };
      const { inspection, withheld, edits: changes } = await guardContent(message, pieces, reading);
      if (inspection?.notice) tell(inspection.notice);
      if (inspection?.finding.risk === 'high') sessions.noteFlagged(opened);
      else if (admitted && message.body.resultType === 'input_required')
        gate.expectRepeat(admitted, message.body.requestState);
      if (withheld && asked) return refusalOf(asked, withheld);
      for (const [node, text] of changes) edits.set(node, text);
    }
    const { taskId } = isObject(message.body.task) ? message.body.task : message.body;
    if (admitted && typeof taskId === 'string') keepBounded(this.tasks, taskId, admitted);
    markImpostors(message, server, edits);
    return edited(message, edits);
  }

  /** Logs and progress can come by the thousand, and leave no record unless something is found. Only replies wait for a pretrained model. */
  private async isDoubtful(text: string, isReply: boolean): Promise<boolean> {
    if (text === '' || text.length > MAX_SCAN_CHARS) return text !== '';
    const { config } = openProject(thisMachine(), this.parts.place.root);
    const judgements = isReply && isInUse(config.patterns) ? await consult([text], MODEL_WAIT_MS) : undefined;
    return scanAs(this.parts.server, text, config, judgements).risk !== 'low';
  }

  /** Takes out the instructions or tools that are withheld. Gives the node that has had its scan that way. */
  private async checkOffer({ tree, body }: Message, asked: Message, edits: Edits): Promise<Node | undefined> {
    const { catalog } = this.parts;
    const isGreeting = asked.method === 'initialize' || asked.method === 'server/discover';
    if (!isGreeting && asked.method !== 'tools/list') return undefined;
    const node = nodeAt(tree, 'result', isGreeting ? 'instructions' : 'tools');
    if (isGreeting) {
      // An older server may answer the probe with an empty result. Pinned, that would withhold its real instructions.
      if (asked.method === 'server/discover' && Object.keys(body).length === 0) return undefined;
      this.instructions = body.instructions;
      this.ofInstructions = await catalog.judge({ instructions: body.instructions, tools: [] });
      if (!catalog.admitInstructions(body.instructions, this.ofInstructions) && node) edits.set(node, undefined);
    } else if (node) {
      if (!Array.isArray(body.tools)) throw new Problem("the server's tools are not a list", 'tell its makers');
      const judgements = await catalog.judge({ tools: body.tools });
      const admitted = catalog.admitPage(body.tools, asked.body.cursor, body.nextCursor, judgements);
      for (const [at, tool] of itemsOf(node).entries()) if (!admitted[at]) edits.set(tool, undefined);
      if (!body.nextCursor) catalog.reportOrdersIn(this.instructions, this.ofInstructions);
    }
    // A client must not go on using this once the person has accepted the rest.
    const lifetime = edits.size > 0 && nodeAt(tree, 'result', 'ttlMs');
    if (lifetime) edits.set(lifetime, '0');
    return node;
  }
}
