import type * as Commands from './cli/main.js';
import { load } from './resident/code-cache.js';

await (load('commands.cjs') as typeof Commands).main();
