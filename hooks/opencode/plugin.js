// The devops guard's plugin for OpenCode, written by `devops init`. It moves events to the hook scripts and their
// answers back. OpenCode skips a plugin that fails to load, without a word, so this imports nothing but a built-in
// and does nothing that can fail until a handler runs. A handler that throws stops the call or hides its output.
import { execFile } from 'node:child_process';

const HOOKS = '/hooks/universal';
const TIMEOUT_MS = 30_000;
const BROKEN = 'devops refused, because its hook is missing or crashed. Fix: run devops doctor.';
const START = 'session-start/load-baton.sh';
const POST_TOOL = 'post-tool/external-content-boundary.sh';
const RUN_BY_USER = 'The following tool was executed by the user';
const GUARDED = Symbol.for('devops.guarded');

function run(script, event) {
  return new Promise((resolve, reject) => {
    const options = { timeout: TIMEOUT_MS, killSignal: 'SIGKILL', maxBuffer: 1 << 28 };
    const child = execFile(`${HOOKS}/${script}`, ['opencode'], options, (error, stdout, stderr) => {
      if (error) reject(new Error((error.code === 2 && stderr.trim()) || BROKEN));
      else resolve(stdout);
    });
    // A hook that ends before it has read everything is judged by its status.
    child.stdin?.on('error', () => {}).end(JSON.stringify(event));
  });
}

/** Work that is done once for each key, unless it fails. */
function once(known, key, work) {
  if (!known.has(key)) {
    const forget = (error) => {
      known.delete(key);
      throw error;
    };
    known.set(key, work().catch(forget));
  }
  return known.get(key);
}

function isUnhookedAfter(previous) {
  const isByUser = previous?.parts.some(({ synthetic, text }) => synthetic && text === RUN_BY_USER);
  return ({ state }) => state?.status === 'error' || (isByUser && state?.status === 'completed');
}

export const DevopsGuard = async (host) => {
  // With a copy for the user and one for the project, the first does the work.
  globalThis[GUARDED] ??= new WeakSet();
  if (globalThis[GUARDED].has(host)) return {};
  globalThis[GUARDED].add(host);

  const { client, directory } = host;
  const sessions = new Map();
  const commands = new Map();
  const unhooked = new Map();
  const refusals = new Set();
  let config = {};

  async function tell(message) {
    await client.tui.showToast({ body: { message, variant: 'warning', duration: 20_000 } }).catch(() => {});
  }

  async function send(script, event) {
    try {
      const servers = Object.keys(config.mcp ?? {});
      const answer = JSON.parse((await run(script, { directory, servers, ...event })) || '{}');
      if (answer.notice) await tell(answer.notice);
      return answer;
    } catch (error) {
      refusals.add(error.message);
      throw error;
    }
  }

  // Tool events name neither a subagent's parent nor a fork's, and a resumed session is never announced.
  const start = (sessionID) =>
    once(sessions, sessionID, async () => {
      const { data: info } = await client.session.get({ path: { id: sessionID }, throwOnError: true });
      const { data: all = [] } = await client.session.list();
      const who = { sessionID, parentID: info.parentID };
      const others = all.map(({ id, title }) => ({ id, title }));
      return { who, ...(await send(START, { ...who, title: info.title, others })) };
    });

  const relay = async (script, sessionID, event) => send(script, { ...(await start(sessionID)).who, ...event });

  return {
    async config(loaded) {
      config = loaded;
    },
    async event({ event }) {
      // A failure here is met again, and reported, by the session's first prompt.
      if (event.type === 'session.created') await start(event.properties.info.id).catch(() => {});
    },
    async 'command.execute.before'(input) {
      const { data: all = [] } = await client.command.list();
      const { template, source } = all.find(({ name }) => name === input.command) ?? {};
      commands.set(input.sessionID, { template, source, arguments: input.arguments });
    },
    async 'chat.message'(input, output) {
      const command = commands.get(input.sessionID);
      commands.delete(input.sessionID);
      try {
        const { context } = await relay('user-prompt/record-prompt.sh', input.sessionID, { input, output, command });
        const last = output.parts.findLast(({ type }) => type === 'text');
        if (context && last) last.text += `\n\n${context}`;
      } catch (error) {
        // OpenCode shows only "server error" for a prompt that was refused.
        console.error(error.message);
        await tell(error.message);
        throw error;
      }
    },
    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      const { context } = sessionID ? await start(sessionID) : {};
      if (context) system.push(context);
    },
    async 'tool.execute.before'(input, output) {
      const event = { input, output, redirects: true };
      Object.assign(output.args, (await relay('pre-tool/external-content-boundary.sh', input.sessionID, event)).set);
    },
    async 'tool.execute.after'(input, output) {
      if (!output) return;
      const { attachments: _binary, ...rest } = output;
      Object.assign(output, (await relay(POST_TOOL, input.sessionID, { input, output: rest })).set);
      for (const path of output.metadata?.loaded ?? []) {
        const { context } = await relay(START, input.sessionID, { path });
        if (context) output.output += `\n\n${context}`;
      }
    },
    // A tool that fails has no `after`, nor has a `!` command. Their text can be replaced only here, for each request.
    async 'experimental.chat.messages.transform'(_input, { messages }) {
      for (const part of messages.flatMap(({ parts }, at) => parts.filter(isUnhookedAfter(messages[at - 1])))) {
        if (refusals.has(part.state.error)) continue;
        const answer = once(unhooked, part.id, () => relay(POST_TOOL, part.sessionID, { part }));
        const { set } = await answer.catch(({ message }) => ({
          set: { error: message, output: message, metadata: {} },
        }));
        Object.assign(part.state, set);
      }
    },
    async dispose() {
      for (const id of [...sessions.keys()]) await relay('session-end/rotate-session-key.sh', id, {}).catch(() => {});
    },
  };
};
