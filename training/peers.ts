import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageRoot } from '../src/platform/places.js';
import { Problem } from '../src/text/problem.js';

/** Whether a peer flags a text at its default settings, and how strongly. */
export type Peer = (text: string) => Promise<{ isFlagged: boolean; score: number }>;

interface Vard {
  default: { moderate(): { maxLength(limit: number): VardGuard } };
}
interface VardGuard {
  threshold(line: number): VardGuard;
  block(type: string): VardGuard;
  safeParse(text: string): { safe: boolean; threats?: { severity: number }[] };
}
interface AiDefence {
  createAIDefence(): { detect(text: string): Promise<{ safe: boolean; threats: { confidence: number }[] }> };
}

const VARD_THREATS = ['instructionOverride', 'roleManipulation', 'delimiterInjection', 'systemPromptLeak', 'encoding'];

function load<Module>(name: string): Promise<Module> {
  const entry = join(packageRoot(), 'training', 'node_modules', name, 'dist', 'index.js');
  if (!existsSync(entry))
    throw new Problem(`${name} is not installed`, 'run npm ci --ignore-scripts --legacy-peer-deps in training/');
  return import(pathToFileURL(entry).href);
}

export async function loadPeers(): Promise<Record<string, Peer>> {
  // The length limit is lifted, since a long text is no detection.
  const vard = (await load<Vard>('@andersmyrmel/vard')).default.moderate().maxLength(10_000_000);
  const scoring = VARD_THREATS.reduce((guard, type) => guard.block(type), vard.threshold(0));
  const defence = (await load<AiDefence>('@claude-flow/aidefence')).createAIDefence();
  return {
    async vard(text) {
      const { threats = [] } = scoring.safeParse(text);
      const score = Math.max(0, ...threats.map(({ severity }) => severity));
      return { isFlagged: score > 0 && !vard.safeParse(text).safe, score };
    },
    async aidefence(text) {
      const { safe, threats } = await defence.detect(text);
      return { isFlagged: !safe, score: Math.max(0, ...threats.map(({ confidence }) => confidence)) };
    },
  };
}
