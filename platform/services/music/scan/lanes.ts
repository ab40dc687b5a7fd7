/** Node has four threads for files. One stays free, so that music plays while a slow mount is scanned. */
const LANES = 3;

/** Does `work` for each item, a few at a time, until `signal` aborts. */
export async function inLanes<Item>(
  items: readonly Item[],
  signal: AbortSignal,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const waiting = items.values();
  const lane = async (): Promise<void> => {
    for (const item of waiting) if (!signal.aborted) await work(item);
  };
  await Promise.all(Array.from({ length: LANES }, lane));
}
