import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    root: import.meta.dirname,
    include: ['*.test.ts'],
    globalSetup: ['rig/stage.ts'],
    testTimeout: 300_000,
    // The default leaves a core idle. Files can run side by side, since each workspace has its own network.
    maxWorkers: availableParallelism(),
  },
});
