import type { Command } from 'commander';
import * as connect from './control/connect.js';
import * as poll from './control/poll.js';
import * as read from './control/read.js';
import * as send from './control/send.js';
import * as serve from './control/serve.js';

export function register(program: Command): void {
  const control = program
    .command('control')
    .summary('pause, stop or answer agents from elsewhere')
    .description(
      'Pause, stop or answer agents from another terminal or machine, with signed commands. A workstation is a machine where agents run, its persona is its name, and the relay is a small server that passes commands on.',
    )
    .addHelpText(
      'after',
      `
Example:
  devops control pause --local

Through a relay: run \`serve\` somewhere; \`connect --persona\` and \`poll\` where the agents run; \`connect\`
and \`pair\` where you are. Commands need an operator key: see \`devops operator --help\`.`,
    );
  for (const commands of [send, read, serve, connect, poll]) commands.register(control);
}
