import { defineConfig } from 'vitest/config';
import { LongestFirst } from './test/support/sequencer.ts';
import { SkipReporter } from './test/support/skip-reporter.ts';

export default defineConfig({
  test: {
    include: [`test/**/*.${process.env.SUITE ?? 'test'}.ts`],
    globalSetup: 'test/support/postgres.ts',
    reporters: ['default', new SkipReporter()],
    // Deadlines for a hang, generous enough for a Pi. No test measures speed.
    testTimeout: /slow|load|nodes/.test(process.env.SUITE ?? '') ? 150_000 : 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000, interval: 20 } },
    // Most tests wait for sound or a socket. Loading the platform anew for each file would take a third of the time.
    maxWorkers: 4,
    sequence: { sequencer: LongestFirst },
    isolate: false,
    unstubEnvs: true,
    // Or the API page's style sheet would be served empty.
    css: true,
    coverage: {
      include: ['src/**/*.ts', 'device/**/*.ts', 'platform/**/*.ts'],
      // The console runs in Chromium, where V8's counts are not collected.
      exclude: ['platform/console/web/**'],
      reporter: ['text-summary', 'html'],
      reportsDirectory: '.cache/coverage',
    },
  },
});
