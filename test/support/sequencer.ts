import { BaseSequencer } from 'vitest/node';

/** Starts the long files first. By size, they would start last and run alone. */
export class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => Number(/\/e2e\/|rest\/(routes|fuzz)|upstreams|audio\/player|soak/.test(moduleId));
    return (await super.sort(files)).sort((a, b) => rank(b) - rank(a));
  }
}
