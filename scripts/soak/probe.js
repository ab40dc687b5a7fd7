// Runs first in each process of the product. It sets the wall clock off when told to, and answers with the live heap.
const TrueDate = Date;
let offsetMs = 0;
/** @returns {number} */
const now = () => TrueDate.now() + offsetMs;

globalThis.Date = new Proxy(TrueDate, {
  construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
  get: (target, key) => (key === 'now' ? now : Reflect.get(target, key)),
});

process.on('message', (/** @type {number | 'heap'} */ message) => {
  if (message !== 'heap') {
    offsetMs = message;
    return;
  }
  // Buffers are freed a collection later than their holders.
  for (let pass = 0; pass < 2; pass++) globalThis.gc?.();
  const { heapUsed, external } = process.memoryUsage();
  process.send?.(heapUsed + external);
});
process.channel?.unref();
