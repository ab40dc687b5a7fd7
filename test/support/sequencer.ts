import { BaseSequencer } from 'vitest/node';

/** Starts the end-to-end tests and the soak first. By size, those long ones would start last and run alone. */
export class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => Number(/\/e2e\/|soak\.load|\/fuzz\.test/.test(moduleId));
    return (await super.sort(files)).sort((a, b) => rank(b) - rank(a));
  }
}
