import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { textResult } from '../../../src/linx/funcs.ts';
import { type ServiceParts, type Tool, tool } from '../common/service.ts';
import { nowFor } from './clock.ts';

export const CALENDAR_TOOLS: Tool<ServiceParts>[] = [
  tool('get_time', {
    description: 'Tell the time and the date.',
    input: {},
    effect: 'none',
    isPlainCommand: true,
    run: (_args, caller) => textResult(SERVICE_TEXT[caller.language].calendar.now(nowFor(caller))),
  }),
];
