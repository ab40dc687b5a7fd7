import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { toIntegers } from '../../src/audio/wav.ts';
import { messageOf, UserError } from '../../src/base/errors.ts';
import { isObject, isTooDeep, type JsonObject, MAX_NESTING, parseJson } from '../../src/base/json.ts';
import { withSettings } from '../../src/cli/command.ts';
import * as setting from '../../src/cli/setting.ts';
import { DeviceAbsent, sendCommand } from '../control/client.ts';
import type { ControlRequest } from '../control/protocol.ts';
import type { Status } from '../device.ts';
import { jsonSetting as json, placeSettings, stateDirOf } from '../settings/settings.ts';
import { EVENT_NAMES } from '../state/events.ts';
import { print, printResult, statusLines, toolLine } from './output.ts';

/** For commands that need no link. A device that takes longer is hung. */
const LOCAL_MS = 10_000;
const POLL_MS = 50;
const MAX_HEARD_SECONDS = 600;

const PLAIN_COMMANDS = [
  ['stop', 'stop all sound, and cancel calls'],
  ['listen', 'listen for a request, as the button does'],
  ['mute', 'stop the microphone, until unmute'],
  ['unmute', 'start the microphone again'],
] as const;

const waitSettings = {
  ...placeSettings,
  timeout: setting.withDefault('seconds', 'how long to wait', setting.numberIn(0, 86_400), '30'),
  where: setting.repeated('field=value', 'match only events with this value; repeatable', parseCondition),
  after: setting.optional(
    'seq',
    'match only events after this one (default: the last call or ask)',
    setting.integerIn(0, 2 ** 53),
  ),
};

/** The commands that talk to a running device. */
export function addControlCommands(program: Command): void {
  withSettings(
    program.command('call <tool> [arguments]').description('call a tool with JSON arguments, and execute its result'),
    placeSettings,
    async ({ settings }, [tool = '', text = '{}']) =>
      printResult(await sendCommand(stateDirOf(settings), { command: 'call', tool, args: parseArguments(text) }), true),
  );

  withSettings(
    program.command('ask [text...]').description('take a turn, as if spoken, and execute its result'),
    { ...placeSettings, json, wav: setting.optional('file', 'say this WAV file in place of a text', setting.path) },
    async ({ settings: { wav, ...settings } }, words) => {
      if (Boolean(wav) === words.length > 0) throw new UserError('Give either the text or --wav FILE.');
      const request: ControlRequest = wav
        ? { command: 'ask-aloud', samples: await samplesIn(wav) }
        : { command: 'ask', text: words.join(' ') };
      printResult(await sendCommand(stateDirOf(settings), request), settings.json || !process.stdout.isTTY);
    },
  );

  withSettings(
    program.command('hear <file>').description('play a WAV file into the mock microphone, in real time'),
    placeSettings,
    async ({ settings }, [file = '']) =>
      sendCommand(stateDirOf(settings), { command: 'hear', samples: await samplesIn(file, MAX_HEARD_SECONDS) }),
  );

  for (const [command, description] of PLAIN_COMMANDS) {
    withSettings(program.command(command).description(description), placeSettings, ({ settings }) =>
      sendCommand(stateDirOf(settings), { command }, AbortSignal.timeout(LOCAL_MS)),
    );
  }

  withSettings(
    program.command('tools').description("list the server's tools"),
    { ...placeSettings, json },
    async ({ settings }) => {
      const tools = await sendCommand<JsonObject[]>(stateDirOf(settings), { command: 'tools' });
      print(settings.json ? JSON.stringify(tools, null, 2) : tools.map(toolLine).join('\n'));
    },
  );

  withSettings(
    program.command('status').description("show the device's state"),
    { ...placeSettings, json },
    async ({ settings }) => {
      const status = await sendCommand<Status>(
        stateDirOf(settings),
        { command: 'status' },
        AbortSignal.timeout(LOCAL_MS),
      );
      print(settings.json ? JSON.stringify(status) : statusLines(status));
    },
  );

  withSettings(
    program.command('wait <event>').description('print an event of the last minute, or wait for the next'),
    waitSettings,
    async ({ settings }, [event = '']) => print(JSON.stringify(await waitFor(event, settings))),
  );
}

/** Also waits for the device itself, so that a script can start one and wait for `link.up` at once. */
async function waitFor(event: string, settings: setting.Settings<typeof waitSettings>): Promise<unknown> {
  if (!EVENT_NAMES.some((name) => name === event)) {
    throw new UserError(`There is no event "${event}". Use one of ${EVENT_NAMES.join(', ')}.`);
  }
  // Even a timeout of 0 leaves time to look at the recent events.
  const deadline = AbortSignal.timeout(Math.max(250, Math.ceil(settings.timeout * 1000)));
  const command = { command: 'wait', event, where: Object.fromEntries(settings.where), after: settings.after } as const;
  let absent = '';
  while (!deadline.aborted) {
    try {
      return await sendCommand(stateDirOf(settings), command, deadline);
    } catch (error) {
      if (!(error instanceof DeviceAbsent) && !deadline.aborted) throw error;
      absent = error instanceof DeviceAbsent ? ` ${error.message}` : '';
      await sleep(POLL_MS);
    }
  }
  throw new UserError(`No ${event} event within ${settings.timeout} s.${absent}`);
}

function parseCondition(text: string): [string, string] {
  const [, field, value = ''] = /^(\w+)=(.*)$/.exec(text) ?? [];
  if (!field) throw new UserError('write it as field=value, such as reason=finished');
  return [field, value];
}

function parseArguments(text: string): JsonObject {
  const args = parseJson(text);
  if (!isObject(args)) throw new UserError(`The arguments must be one JSON object, such as '{"query":"夜上海"}'.`);
  if (isTooDeep(args)) throw new UserError(`The arguments are nested more than ${MAX_NESTING} levels deep.`);
  return args;
}

async function samplesIn(file: string, maxSeconds?: number): Promise<string> {
  const { samplesOf } = await import('../../src/audio/read-wav.ts');
  try {
    return Buffer.from(toIntegers(samplesOf(await readFile(file), maxSeconds)).buffer).toString('base64');
  } catch (error) {
    throw new UserError(`${file} cannot be used: ${messageOf(error)}.`);
  }
}
