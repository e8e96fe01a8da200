import { loadColdPath } from './resident/code-cache.js';

loadColdPath().answerStdin(process.argv.slice(2));
