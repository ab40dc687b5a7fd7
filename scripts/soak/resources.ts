import { once } from 'node:events';
import { commandOf, processesWith, rssKib, socketsOf } from '../bench/proc.ts';
import type { Program } from '../bench/program.ts';
import type { World } from './world.ts';

/** Compiled code and bounded caches still grow a little after the warm-up. */
const MAX_HEAP_GROWTH = 1.2;
/** V8 and malloc keep some of what a peak needed. */
const MAX_RSS_GROWTH = 1.5;

export interface Usage {
  name: string;
  heapMb: number;
  rssMb: number;
  sockets: number;
}

export interface Resources {
  usages: Usage[];
  /** The command of each process of the product, and of all that those have started. */
  commands: string[];
}

export async function measure({ nodes, pipe, speakers, tag }: World): Promise<Resources> {
  const usageOf = async (name: string, { child, pid }: Program): Promise<Usage> => {
    child.send('heap');
    const [heap] = await once(child, 'message');
    return { name, heapMb: heap / 1e6, rssMb: rssKib(pid) / 1000, sockets: socketsOf(pid) };
  };
  // Devices move between nodes, so only the nodes' sum can be compared.
  const ofNodes = await Promise.all(nodes.map(({ program }) => usageOf('', program)));
  const sum = (figure: Exclude<keyof Usage, 'name'>): number => ofNodes.reduce((all, usage) => all + usage[figure], 0);
  const usages = [
    { name: 'the platform', heapMb: sum('heapMb'), rssMb: sum('rssMb'), sockets: sum('sockets') },
    ...(await Promise.all([pipe, ...speakers].map(({ name, program }) => usageOf(name, program)))),
  ];
  return { usages, commands: processesWith(tag).map(commandOf).sort() };
}

/** What has not returned to where it began. The platform may hold `lingering` more sockets. */
export function leaksOf(before: Resources, after: Resources, lingering: number): string[] {
  const leaks = after.usages.flatMap(({ name, heapMb, rssMb, sockets }, at) => {
    const was = before.usages[at] as Usage;
    return [
      heapMb > was.heapMb * MAX_HEAP_GROWTH &&
        `The heap of ${name} grew from ${was.heapMb.toFixed(1)} to ${heapMb.toFixed(1)} MB`,
      rssMb > was.rssMb * MAX_RSS_GROWTH &&
        `The RSS of ${name} grew from ${was.rssMb.toFixed(0)} to ${rssMb.toFixed(0)} MB`,
      sockets > was.sockets + (at === 0 ? lingering : 0) &&
        `The sockets of ${name} grew from ${was.sockets} to ${sockets}`,
    ];
  });
  const strays = [...new Set([...before.commands, ...after.commands])].map((command) => {
    const [then, now] = [before, after].map(({ commands }) => commands.filter((each) => each === command).length);
    return then !== now && `The processes of ${command} went from ${then} to ${now}`;
  });
  return [...leaks, ...strays].filter((leak) => leak !== false);
}
