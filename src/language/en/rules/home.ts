import { HOME } from '../../learned-types.ts';
import type { Rule, RuleSet } from '../../rules-types.ts';

/** In a `<target>`, each rule may say what `<kind>` is. */
function control(action: string, says: Rule['says'], kind: string = '<any_kind>'): Rule {
  return { tool: 'control', args: { action }, says, parts: { kind } };
}

export const home: RuleSet = {
  service: HOME,
  parts: {
    lights: 'light[s]|lamp[s]',
    heat: 'thermostat|heating|temperature|air con[ditioning|ditioner]|ac',
    blinds: 'blind[s]|curtain[s]|shade[s]|shutter[s]|door|gate|window[s]',
    any_kind: '<lights>|<heat>|fan[s]|plug|socket|switch|heater|tv|kettle|humidifier',
    in_room: '(in|of) [the|my] {room:<one_or_two_words>}',
    thing: '[<word>] [<word>] [<word>] <kind>',
    target: '[the|my|our] {thing} [<in_room>]',
    turn: 'turn|switch|put|shut',
    set: 'set|turn|make|change|put|dim',
    percent: '[ ]%| per[ ]cent',
    colour: '[warm|cool] white|red|green|blue|yellow|orange|purple|pink|warm|cool',
  },
  rules: [
    control('on', ['<turn> on <target>', '<turn> <target> [back] on [<in_room>]', '{thing:[<word>] <lights>} on']),
    control('off', [
      '<turn> (off|out) <target>',
      '<turn> <target> (off|out) [<in_room>]',
      '{thing:[<word>] <lights>} (off|out)',
    ]),
    control('brightness', ['<set> <target> [brightness] [up|down] to {level~}[<percent>]'], '<lights>'),
    control('colour', ['<set> <target> [to] {colour}'], '<lights>'),
    control('dimmer', ['(dim|lower|turn down) <target>', 'turn <target> down'], '<lights>'),
    control('brighter', ['(brighten|turn up) <target>', 'turn <target> up'], '<lights>'),
    control('temperature', ['<set> <target> [up|down] to {level~} [degrees] [<in_room>]'], '<heat>'),
    control('open', ['(open|raise) <target>'], '<blinds>'),
    control('close', ['(close|shut|lower|draw) <target>'], '<blinds>'),
    control('scene', ['(activate|start|set|run|turn on) [the|my] (scene {thing}|{thing} scene)']),
    control('state', ['(is|are) <target> [still] (on|off|open|closed)'], '<any_kind>|<blinds>'),
  ],
};
