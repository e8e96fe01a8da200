import { loadColdPath } from './resident/code-cache.js';

loadColdPath().exports.answerStdin(process.argv.slice(2));
