import { BaseSequencer } from 'vitest/node';

/** Starts the end-to-end tests first, and the soak before them. By size, that long one would start last and run alone. */
export class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => Number(moduleId.includes('/e2e/')) + Number(moduleId.endsWith('/e2e/soak.test.ts'));
    return (await super.sort(files)).sort((a, b) => rank(b) - rank(a));
  }
}
