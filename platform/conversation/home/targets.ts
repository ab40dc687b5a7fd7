import type { JsonObject } from '../../../src/base/json.ts';
import { findNamed, mentions } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import type { ThingKind } from '../../../src/language/services-types.ts';
import { tolerantKey } from '../understanding/mapped-phrases.ts';
import type { Entity } from './entities.ts';

const PACKS = Object.values(SERVICE_TEXT).map(({ home }) => home);

/** How Home Assistant selects each kind of thing. */
const KINDS: Record<ThingKind, { domain: string[]; device_class?: string[] }> = {
  light: { domain: ['light'] },
  fan: { domain: ['fan'] },
  climate: { domain: ['climate'] },
  blinds: { domain: ['cover'], device_class: ['blind', 'curtain', 'shade', 'shutter', 'awning'] },
  switch: { domain: ['switch'] },
  vacuum: { domain: ['vacuum'] },
  tv: { domain: ['media_player'], device_class: ['tv'] },
};
/** What may be turned on and off by name. To Home Assistant, turning a lock off unlocks it, and a cover on opens it. */
const SWITCHED = [
  'light',
  'switch',
  'fan',
  'climate',
  'humidifier',
  'media_player',
  'input_boolean',
  'scene',
  'vacuum',
];
const DOMAINS: Record<string, string[]> = {
  on: SWITCHED,
  off: SWITCHED,
  open: ['cover'],
  close: ['cover'],
  scene: ['scene'],
  temperature: ['climate'],
};
/** What an action is about, if no thing is named. */
const USUAL: Record<string, ThingKind> = { open: 'blinds', close: 'blinds', temperature: 'climate' };

export interface Wanted {
  action: string;
  thing?: string;
  room?: string;
}

/** The arguments by which Home Assistant's tools select things. */
export interface Target extends JsonObject {
  name?: string;
  area?: string;
  domain?: string[];
}

/**
 * What a request may be about, likeliest first: "the kitchen lights" are the lights in that area, or else a thing of that
 * name. `here` is the speaker's own room. With none at all, the room must be asked for.
 */
export function targetsOf(
  { action, thing = '', room }: Wanted,
  here: string | undefined,
  entities: Entity[],
): Target[] {
  const [kind, before] = kindOf(thing) ?? [thing || action === 'scene' ? undefined : (USUAL[action] ?? 'light'), ''];
  const domain = action === 'state' ? undefined : (DOMAINS[action] ?? ['light']);
  const areas = [...new Set(entities.flatMap((each) => each.areas ?? []))].map((name) => ({ name }));
  const areaCalled = (name: string): string => findNamed(areas, name)?.name ?? name;
  const isHere = (name: string): boolean => PACKS.some((pack) => pack.here.test(name));
  const isAll = (name: string): boolean => PACKS.some((pack) => pack.everywhere.test(name));
  const candidates = entities.filter((each) => domain?.includes(each.domain) ?? true);
  const named = (name: string, area?: string): Target => ({
    name: nameAmong(candidates, name),
    ...(area && { area }),
    domain,
  });
  const said = room && !isHere(room) && !isAll(room) ? areaCalled(room) : undefined;
  if (!kind || (domain && !domain.includes(KINDS[kind].domain[0] ?? ''))) return thing ? [named(thing, said)] : [];

  if (room ? isAll(room) : isAll(before)) return [KINDS[kind]];
  if (!isHere(before) && !isAll(before)) {
    const area = areaCalled(PACKS.reduce((bare, { allOf }) => bare.replace(allOf, ''), before));
    return said ? [named(thing, said)] : [{ area, ...KINDS[kind] }, named(thing), named(before)];
  }
  if (said) return [{ area: said, ...KINDS[kind] }, ...(thing ? [named(`${room} ${thing}`)] : [])];
  const namesake = thing && kind !== 'light' && selected(candidates, { name: thing }).length > 0 ? [named(thing)] : [];
  // A home with one thermostat has no doubt which is meant.
  const [only, another] = candidates.filter((each) => isOf(each, KINDS[kind]));
  const inRoom = here === undefined ? [] : [{ area: areaCalled(here), ...KINDS[kind] }];
  return [...inRoom, ...namesake, ...(only && !another ? [named(only.names[0] ?? '')] : [])];
}

/** The entities that Home Assistant would select. */
export function selected(entities: Entity[], target: Target): Entity[] {
  const has = (names: string[] | undefined, wanted: string | undefined): boolean =>
    !wanted || (names ?? []).some((name) => tolerantKey(name) === tolerantKey(wanted));
  return entities.filter((each) => has(each.names, target.name) && has(each.areas, target.area) && isOf(each, target));
}

export function isWindowCovering(entity: Entity): boolean {
  return isOf(entity, KINDS.blinds);
}

function isOf({ domain, attributes }: Entity, target: { domain?: string[]; device_class?: unknown }): boolean {
  const classes = target.device_class as string[] | undefined;
  return (target.domain?.includes(domain) ?? true) && (classes?.includes(String(attributes?.device_class)) ?? true);
}

function kindOf(thing: string): [kind: ThingKind, before: string] | undefined {
  const found = PACKS.flatMap(({ kinds }) => Object.entries(kinds)).find(([, pattern]) => pattern.test(thing));
  return (
    found && [
      found[0] as ThingKind,
      thing
        .replace(found[1], '')
        .replace(/的$|'s /, '')
        .trim(),
    ]
  );
}

/** The name as Home Assistant has it: it forgives nothing but letter case. */
function nameAmong(entities: Entity[], wanted: string): string {
  const all = entities.flatMap(({ names }) => names);
  const [only, another] = all.filter((name) => mentions(name, wanted));
  return all.find((name) => tolerantKey(name) === tolerantKey(wanted)) ?? (another ? undefined : only) ?? wanted;
}
