import { Dice } from './dice.ts';
import { HALF_OPEN, type Target } from './faults.ts';

const WAVE_SIZE = 12;
/** A half-open link takes long to find, so these come together, in one wave of so many. */
const HALF_OPEN_EVERY = 14;
const [MAX_DELAY_MS, MIN_LASTING_MS, MAX_LASTING_MS] = [1500, 200, 4000];

export interface Blow {
  kind: string;
  target: Target;
  afterMs: number;
  strike(): Promise<unknown>;
}

/**
 * The faults of a run, in waves that hit several targets at once. Each sort of target is dealt all of its faults before
 * any comes again. The product's processes are ended only in the first half, so that their leaks show at the end.
 */
export function planWaves(targets: Target[], count: number, seed: string): Blow[][] {
  const dice = new Dice(seed);
  const decks = new Map<string, string[]>();
  const deal = ({ sort, faults, restarts }: Target, mayRestart: boolean): string => {
    const isFit = (kind: string): boolean => kind !== HALF_OPEN && (mayRestart || kind in faults);
    const [left, all] = [decks.get(sort)?.filter(isFit) ?? [], Object.keys({ ...faults, ...restarts })];
    const [kind = '', ...rest] = left.length > 0 ? left : dice.shuffled(all.some(isFit) ? all.filter(isFit) : all);
    decks.set(sort, rest);
    return kind;
  };

  const waves: Blow[][] = [];
  for (let planned = 0; planned < count; planned += waves.at(-1)?.length ?? 0) {
    const isSlow = (waves.length + 1) % HALF_OPEN_EVERY === 0;
    const hit = dice.shuffled(targets).slice(0, Math.min(WAVE_SIZE, count - planned));
    waves.push(
      hit.map((target, at) => {
        const kind = isSlow && HALF_OPEN in target.faults ? HALF_OPEN : deal(target, planned < count / 2);
        const [ms, own] = [dice.between(MIN_LASTING_MS, MAX_LASTING_MS), new Dice(`${seed} ${planned + at}`)];
        const strike = async (): Promise<unknown> => (target.faults[kind] ?? target.restarts[kind])?.(ms, own);
        return { kind, target, afterMs: dice.between(0, MAX_DELAY_MS), strike };
      }),
    );
  }
  return waves;
}
