import { isObject } from '../text/json.js';
import type { Catalog } from './catalog.js';
import type { Admission, Gate } from './gate.js';
import { listTools } from './survey.js';
import { hasTwinArguments } from './twins.js';
import type { Upstream } from './upstream.js';
import { CODES, errorFor, META, type Message, metaOf, refusalOf } from './wire.js';

const ABOUT_CLIENT = ['protocolVersion', 'clientInfo', 'clientCapabilities'].map((key) => META + key);

export function isGated({ method }: Message): boolean {
  return method === 'tools/call' || method === 'resources/read';
}

/** Lets a call reach the gate only if its tool is on offer and not withheld. */
export class Outbound {
  private listing: Promise<void> | undefined;

  constructor(
    private readonly upstream: Upstream,
    private readonly catalog: Catalog,
    private readonly gate: Gate,
  ) {}

  admit(message: Message, cancelled: () => AbortSignal): Admission | Promise<Admission> {
    const { method, body } = message;
    const { name, uri, arguments: input } = body;
    const isTool = method === 'tools/call';
    if (typeof (isTool ? name : uri) !== 'string' || !isObject(input ?? {}))
      return errorFor(
        message,
        CODES.params,
        'devops refused this call: it needs a name or address, and an object of arguments.',
      );
    if (!isTool) return this.gate.admit(message, cancelled);
    if (!this.listing && this.catalog.isCurrent(String(name))) return this.admitListed(message, cancelled);
    // A client may call from a list that it kept from an earlier run.
    this.listing ??= this.list(message).finally(() => {
      this.listing = undefined;
    });
    const signal = cancelled();
    return this.listing.then(() => (signal.aborted ? '' : this.admitListed(message, cancelled)));
  }

  private async list(call: Message): Promise<void> {
    const meta = Object.entries(metaOf(call)).filter(([key]) => ABOUT_CLIENT.includes(key));
    this.catalog.isStale = false;
    try {
      const pages = await listTools(this.upstream, meta.length > 0 ? { _meta: Object.fromEntries(meta) } : {});
      this.catalog.admitList(pages, await this.catalog.judge({ tools: pages.flat() }));
    } catch (error) {
      this.catalog.isStale = true;
      throw error;
    }
  }

  private admitListed(message: Message, cancelled: () => AbortSignal): Admission | Promise<Admission> {
    const { name, arguments: input } = message.body;
    const listed = this.catalog.find(String(name));
    if (!listed) return refusalOf(message, 'devops refused this call: the server lists no such tool.');
    if (listed.withheld) this.catalog.release();
    if (listed.withheld) return refusalOf(message, this.catalog.refuse(listed.withheld));
    if (isObject(input) && hasTwinArguments(input, listed.definition.inputSchema))
      return refusalOf(
        message,
        "devops refused this call: an argument's name differs from another's only in letter case. Spell each as the tool's schema does.",
      );
    return this.gate.admit(message, cancelled);
  }
}
