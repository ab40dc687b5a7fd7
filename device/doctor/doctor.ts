import { messageOf } from '../../src/base/errors.ts';
import type { Language } from '../../src/language/languages.ts';
import type { Diagnosis } from '../../src/linx/doctor.ts';
import { OriginClient } from '../../src/mcp/client/http.ts';
import type { Link } from '../../src/mcp/client/link.ts';
import { LinkError } from '../../src/mcp/wire/errors.ts';
import { espeakWav } from '../../src/speech/espeak.ts';
import type { ServerAccess } from '../link/server-access.ts';
import { isRealMic, micOf } from '../settings/voice.ts';
import { type CheckOutcome, failed, ok, skipped } from './findings.ts';
import { checkCards, checkEcho, checkMicrophone, checkMpv, checkTone, type SoundContext } from './sound.ts';

const ANSWER_MS = 5000;
const MAX_SKEW_SECONDS = 60;
const CLOCK_FIX = 'let it reach a time server, and check with `timedatectl`';

/** The parts of a device that the checks use. */
export interface DoctorContext extends SoundContext {
  deviceId: string;
  profile: { language: Language };
  pairer: { code: string | null };
  access: Pick<ServerAccess, 'address'>;
  link: Pick<Link, 'ready'>;
}

/** It runs inside the device, so it sees what the service's account sees, through the same players and recorder. */
export async function diagnose(context: DoctorContext): Promise<Diagnosis> {
  const refusal = context.link.ready().then(
    () => undefined,
    (error: unknown) => error,
  );
  const checks: Record<string, (context: DoctorContext) => CheckOutcome | Promise<CheckOutcome>> = {
    node: checkNode,
    mpv: checkMpv,
    cards: checkCards,
    tone: checkTone,
    microphone: checkMicrophone,
    echo: checkEcho,
    models: checkModels,
    espeak: checkEspeak,
    clock: checkClock,
    platform: async () => checkPlatform(context, await refusal),
    token: async () => checkToken(context, await refusal),
  };
  const findings = [];
  for (const [check, run] of Object.entries(checks)) findings.push({ check, ...(await run(context)) });
  return { findings };
}

function checkNode(): CheckOutcome {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  const isNew = major > 20 || (major === 20 && minor >= 19);
  return isNew
    ? ok(`${process.version} on ${process.arch}`)
    : failed(`${process.version} is too old`, 'install Node 20.19 or newer');
}

function checkModels({ voice, settings }: DoctorContext): CheckOutcome {
  const { models, engines } = voice.capture;
  if (models.phrases.length === 0 || !isRealMic(micOf(settings))) return skipped('no wake phrase is used');
  const fix = 'run "linx-device models pull", and start the device again';
  if (!models.wake || !models.vad) return failed(`${models.wake ? 'silero-vad' : settings.wakeModel} is missing`, fix);
  return engines?.fault ? failed(engines.fault, fix) : ok(`it wakes at "${models.phrases.join('" or "')}"`);
}

function checkEspeak({ settings, profile }: DoctorContext): CheckOutcome | Promise<CheckOutcome> {
  if (settings.audio === 'mock') return skipped('mock audio');
  return espeakWav('1', profile.language).then(
    () => ok('it can speak with no platform'),
    (error) => failed(messageOf(error), 'run `sudo apt install --reinstall espeak-ng`'),
  );
}

/** A Pi has no battery for its clock. Alarms and TLS both need it. */
async function checkClock({ access: { address } }: DoctorContext): Promise<CheckOutcome> {
  if (!address) return skipped('there is no platform to compare it with');
  const http = new OriginClient(address.mcpUrl, address);
  try {
    const request = { method: 'GET', headers: {}, signal: AbortSignal.timeout(ANSWER_MS) } as const;
    const { response } = await http.request(new URL(`${address.base}/healthz`), request);
    const skew = Math.round(Math.abs(Date.now() - Date.parse(response.headers.date ?? '')) / 1000);
    if (Number.isNaN(skew)) return skipped('the server tells no time');
    return skew > MAX_SKEW_SECONDS
      ? failed(`it is ${skew} s from the platform's`, CLOCK_FIX)
      : ok("it agrees with the platform's");
  } catch (error) {
    return /clock/.test(messageOf(error)) ? failed(messageOf(error), CLOCK_FIX) : skipped('the server tells no time');
  } finally {
    http.close();
  }
}

function isAboutToken(refusal: unknown): refusal is LinkError {
  return refusal instanceof LinkError && (refusal.fault === 'unauthorized' || refusal.fault === 'forbidden');
}

function checkPlatform({ access, pairer }: DoctorContext, refusal: unknown): CheckOutcome {
  const url = access.address?.mcpUrl;
  const fix = 'check the network and --url (LINX_URL), and that the platform runs with --host 0.0.0.0';
  if (!url) return pairer.code ? ok('one was found on this network') : failed('none has been found', fix);
  return refusal === undefined || isAboutToken(refusal) ? ok(`${url.origin} answers`) : failed(messageOf(refusal), fix);
}

function checkToken({ deviceId }: DoctorContext, refusal: unknown): CheckOutcome {
  if (!isAboutToken(refusal))
    return refusal === undefined ? ok(`it is linked as ${deviceId}`) : skipped('there is no link to try it on');
  const fix =
    refusal.fault === 'forbidden'
      ? 'check --device-id, and that the account is enabled'
      : 'pair it in the console, by the code that the running device says';
  return failed(refusal.message, fix);
}
