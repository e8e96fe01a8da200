import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { visibleLine } from '../../text/display.js';
import { mainCheckout } from '../install/checkout.js';
import { readExact } from '../install/files.js';
import type { Installer, Scope } from '../install/installer.js';
import { expectHooks } from './settings.js';
import { misshapenSetting, parseSettings } from './settings-shape.js';
import { AGENT, entries, isOurs, projectSettingsFile, settingsFiles, userSettingsFile } from './wiring.js';

function settingsFile(scope: Scope): string {
  return scope.kind === 'user' ? userSettingsFile() : projectSettingsFile(scope.root);
}

function disablesHooks(file: string): boolean {
  try {
    return Boolean(parseSettings(readExact(file) ?? '')?.disableAllHooks);
  } catch {
    return false;
  }
}

function warnings(scope: Scope, text: string): string[] {
  const file = visibleLine(settingsFile(scope));
  const settings = parseSettings(text);
  const misshapen = settings && misshapenSetting(settings);
  const loaded = scope.kind === 'user' ? [userSettingsFile()] : settingsFiles(scope.root);
  const found = loaded
    .filter(disablesHooks)
    .map((other) => `${visibleLine(other)} sets disableAllHooks. While that holds, no hook runs: remove it.`);
  if (!settings) found.push(`Claude Code ignores a settings file with comments. No hook runs until ${file} has none.`);
  if (misshapen) found.push(`Claude Code ignores ${file}, hooks included, until its "${misshapen}" is valid.`);
  if (scope.kind === 'project' && !isOrdinaryCheckout(mainCheckout(scope.root))) {
    found.push(
      `This is not an ordinary git checkout, so Claude Code may load the hooks only when started in ${visibleLine(scope.root)} itself. \`devops init --user\` covers every folder.`,
    );
  }
  return found;
}

function isOrdinaryCheckout(root: string): boolean {
  const git = join(root, '.git');
  return existsSync(git) && statSync(git).isDirectory();
}

export const claudeCode: Installer = {
  name: AGENT,
  title: 'Claude Code',
  program: 'claude',
  traces: (scope) => [dirname(userSettingsFile()), dirname(settingsFile(scope))],
  settingsFile,
  entries,
  isOurs,
  warnings,
  announce: expectHooks,
};
