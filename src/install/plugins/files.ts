// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the agents fill these in.
import { claudeCode } from '../claude-code/installer.js';
import { codex } from '../codex/installer.js';
import { gemini } from '../gemini/installer.js';
import type { Installer } from '../installer.js';
import { type HookFile, rewired } from '../rewire.js';

interface Package {
  name: string;
  version: string;
  description: string;
  license: string;
}

/** Gemini reads no other name. Codex reads only what its manifest names, and Claude Code that as well as Gemini's. */
export const HOOK_FILES: Record<string, string> = {
  'claude-code': 'hooks/claude-code.json',
  codex: 'hooks/codex.json',
  gemini: 'hooks/hooks.json',
};

function hooksUnder(root: string, installer: Installer): HookFile {
  return rewired(installer, (script) => `"${root}/hooks/universal/${script}" ${installer.name} plugin`);
}

/** Claude Code has two of Gemini's events too. It leaves this variable as it is, which ends the command. */
function geminiHooks(): HookFile {
  const onlyInGemini = "case '${extensionPath}' in '$'*) exit 0 ;; esac; ";
  return JSON.parse(JSON.stringify(hooksUnder('${extensionPath}', gemini)), (key, value) =>
    key === 'command' && /\/session-(?:start|end)\//.test(value) ? onlyInGemini + value : value,
  );
}

export function pluginHooks(installer: Installer): HookFile {
  if (installer === gemini) return geminiHooks();
  return hooksUnder(installer === codex ? '${PLUGIN_ROOT}' : '${CLAUDE_PLUGIN_ROOT}', installer);
}

/** The committed files that make the package a plugin, by their path in it. `npm run plugins` writes them. */
export function pluginFiles({ name, version, description, license }: Package): Record<string, object> {
  const about = { name, version, description };
  const manifest = (agent: string): object => ({ ...about, license, hooks: `./${HOOK_FILES[agent]}` });
  return {
    '.claude-plugin/plugin.json': { ...manifest('claude-code'), author: { name } },
    '.claude-plugin/marketplace.json': {
      name,
      owner: { name },
      metadata: { description },
      plugins: [{ name, description, source: './' }],
    },
    '.codex-plugin/plugin.json': manifest('codex'),
    'gemini-extension.json': about,
    ...Object.fromEntries([claudeCode, codex, gemini].map((agent) => [HOOK_FILES[agent.name], pluginHooks(agent)])),
  };
}
