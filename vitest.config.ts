import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/real-agents/**', 'test/browser/**', '**/node_modules/**'],
    testTimeout: 120_000,
  },
});
