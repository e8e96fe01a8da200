import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { openProject, openSession } from '../../src/guard/context.js';
import { handle } from '../../src/guard/handle.js';
import { thisMachine } from '../../src/guard/machine.js';
import { Sandbox } from './sandbox.js';

export const fileOf = (name) =>
  name === 'thresholds' ? 'cost-controls/loop-thresholds.yml' : `governance/${name}.yml`;

/** A sandbox whose policy is loaded, and whose calls are judged, in this process. */
export function inProcess(files = {}) {
  const box = new Sandbox(files);
  for (const name of ['XDG_CONFIG_HOME', 'XDG_STATE_HOME']) vi.stubEnv(name, '');
  vi.stubEnv('HOME', box.home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const system = join(dirname(box.home), 'etc/devops');
  const machine = () => thisMachine(system);
  const session = () => openSession(machine(), { id: 'one', cwd: box.project, agent: 'universal' });
  /** In a tainted session. */
  const ruling = (name, input, adjust = (context) => context) => {
    const context = adjust(session());
    context.session.marks.taint({ tool: 'WebFetch', origin: 'https://news.example/' });
    return handle({ kind: 'call', call: { name, input, cwd: box.project }, canAsk: true }, context);
  };
  return {
    box,
    system,
    session,
    open: () => openProject(machine(), box.project),
    ruling,
    verdict: (...call) => ruling(...call).verdict,
  };
}
