import { BaseSequencer } from 'vitest/node';

/** Starts the soak and the other long files first. By size, they would start last and run alone. */
export class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) =>
      Number(/\/e2e\/|rest\/(routes|fuzz)|upstreams|audio\/player/.test(moduleId)) + 2 * Number(/soak/.test(moduleId));
    return (await super.sort(files)).sort((a, b) => rank(b) - rank(a));
  }
}
