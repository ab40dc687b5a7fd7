import type { ThingKind } from '../../services-types.ts';

/** What is said about a smart home, and the words by which its things are understood. */
export const home = {
  /** Each matches the end of a thing's name. What stands before it may be a room. */
  kinds: {
    light: /\b(lights?|lighting|lamps)$/i,
    fan: /\bfans?$/i,
    climate: /\b(thermostat|heating|temperature|air con(ditioning|ditioner)?|a\/?c)$/i,
    blinds: /\b(blinds?|curtains?|shades?|shutters?)$/i,
    switch: /\b(smart )?(plug|socket|outlet)s?$/i,
    vacuum: /\b(robot )?(vacuum( cleaner)?|roomba|hoover)$/i,
    tv: /\b(tv|television|telly)$/i,
  } as Record<ThingKind, RegExp>,
  /** Each matches a whole room's name. */
  /** Words beside a room's name that add nothing to it, as in "all the kitchen lights". */
  allOf: /^(all( of)?( the| my)?|every) /i,
  everywhere: /^(all( of)?( the| my)?|every|everywhere|(whole |entire )?(house|home|flat|apartment))$/i,
  here: /^(here|(this |my |the )?room|my|the)?$/i,
  /** By their CSS names. Any other colour is passed on as it was said. */
  colours: {} as Record<string, string>,
  /** The words for white light of each colour temperature, in kelvin. */
  whites: { 2700: /warm|cosy|cozy|soft/i, 5500: /cool|cold|daylight/i },
  done: 'Done.',
  failed: 'Home Assistant could not do that.',
  noThing: (what: string): string =>
    `Home Assistant shows me nothing like ${what}. It must be exposed to Assist there.`,
  whichRoom: 'In which room?',
  whichThing: 'Which device?',
  whichLevel: 'To what?',
  whichColour: 'Which colour?',
  states: (things: { name: string; state: string }[]): string =>
    things.map(({ name, state }) => `${name} is ${state}.`).join(' '),
  stateNames: {} as Record<string, string>,
  measured: (state: string, degrees: string): string => `${state}, at ${degrees} degrees`,
  nothingOn: 'Nothing is on.',
};
