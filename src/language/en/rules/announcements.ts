import type { Rule } from '../../rules-types.ts';
import { ANY, LIST, PLAY } from './words.ts';

const ALL =
  '(?:everywhere|(?:(?:on|in|to|over|through|throughout) )?(?:everyone|everybody|(?:all|every)(?: of)?(?: the| my)? (?:speakers?|rooms?|devices?)|the (?:whole|entire) house|the house))';
const ROOM =
  '(?:the |my )?(?<speaker>(?!everyone|everybody|all |every |me\\b|us\\b|the |whole |house\\b)[^ ]+(?: room)?)(?: speaker)?';
const SAYING = '[,:]?(?: that| saying)? (?<text>.+)';
const ANNOUNCE = '(?:announce|broadcast|make an announcement|send a message)';

export const announcements: Rule[] = [
  {
    tool: 'list_speakers',
    says: [`${LIST} (?:my |the )?speakers`, '(?:what|which) speakers (?:do i have|are there|are online)'],
  },
  {
    tool: 'announce',
    says: [
      `(?:${ANNOUNCE}|tell|say) ${ALL}${SAYING}`,
      `(?:${ANNOUNCE}|say) (?<text>.+) ${ALL}`,
      `let ${ALL} know${SAYING}`,
    ],
  },
  {
    tool: 'announce',
    says: [
      `(?:(?:${ANNOUNCE}|say) (?:in|on|to)|tell) ${ROOM}${SAYING}`,
      `(?:${ANNOUNCE}|say)(?: that)? (?<text>.+) (?:in|on|to) ${ROOM}`,
      `let ${ROOM} know${SAYING}`,
    ],
    guess: true,
  },
  { tool: 'announce', says: [`${ANNOUNCE}(?! (?:in|on|to|news|is|was) )${SAYING}`] },
  { tool: 'stop_on_speaker', says: [`stop(?: the music| playing)? ${ALL}`] },
  { tool: 'stop_on_speaker', says: [`stop(?: the music| playing)? (?:in|on) ${ROOM}`], guess: true },
  {
    tool: 'play_on_speaker',
    says: [`(?:${PLAY}|put) (?:${ANY}|(?:some |songs by |something by )?(?<query>.+?))(?: on)? ${ALL}`],
  },
  {
    tool: 'play_on_speaker',
    says: [
      `(?:${PLAY}|put) (?:${ANY}|(?:some |songs by |something by )?(?<query>.+?))(?: on)? (?:in|on) ${ROOM}`,
      `(?:in|on) ${ROOM},? ${PLAY} (?:${ANY}|(?<query>.+))`,
    ],
    guess: true,
  },
];
