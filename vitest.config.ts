import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/real-agents/**', 'test/browser/**', 'test/real-model/**', '**/node_modules/**'],
    testTimeout: 300_000,
    // The default leaves a core idle, though the tests mostly wait for their own child processes.
    maxWorkers: availableParallelism(),
  },
});
