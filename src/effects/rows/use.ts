import { label } from '../../text/display.js';
import type { ToolCall } from '../effect.js';
import type { ArgumentRole } from '../tools.js';
import type { World } from '../world.js';
import { textsWith } from './fields.js';
import type { Match } from './match.js';

/** A call, read by its row. */
export interface Use extends Match {
  world: World;
  call: ToolCall;
  via: string;
  given(role: ArgumentRole): string[];
}

export function useOf(world: World, call: ToolCall, match: Match): Use {
  return { ...match, world, call, via: label(call.name), given: (role) => textsWith(match.row, call.input, role) };
}
