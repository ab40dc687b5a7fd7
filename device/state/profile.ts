import { checkZone, isUsableZone, usableSystemZone } from '../../src/alarms/times.ts';
import { messageOf } from '../../src/base/errors.ts';
import { LANGUAGES, type Language } from '../../src/language/languages.ts';
import { DEVICE_TEXT } from '../../src/language/packs.ts';
import type { FuncArguments } from '../../src/linx/funcs.ts';
import type { DeviceSettings } from '../settings/settings.ts';
import { NO_PHRASE, parseWakePhrase } from '../settings/wake-phrase.ts';
import type { StateFile } from './state.ts';

type Choices = FuncArguments<'linx_configure'>;

/** The settings that can change while the device runs. Of a flag and a choice in the console, the later one holds. */
export class Profile {
  readonly #flags: Choices;
  readonly #state: StateFile;
  readonly #systemZone = usableSystemZone();

  constructor({ language, timeZone, wakePhrase }: DeviceSettings, state: StateFile) {
    this.#flags = { language, time_zone: timeZone, wake_phrases: wakePhrase.length > 0 ? wakePhrase : undefined };
    this.#state = state;
  }

  get language(): Language {
    return this.#valueOf('language') ?? localeLanguage();
  }

  get timeZone(): string {
    const chosen = this.#valueOf('time_zone');
    return [chosen, this.#flags.time_zone].find((zone) => zone && isUsableZone(zone)) ?? this.#systemZone;
  }

  get wakePhrases(): string[] {
    const phrases = this.#valueOf('wake_phrases') ?? [DEVICE_TEXT[this.language].wakePhrase];
    return phrases.includes(NO_PHRASE) ? [] : [...new Set(phrases)];
  }

  /** Null takes a choice back. When it throws the reason, nothing has changed. */
  choose(given: Choices): void {
    checkZone(given.time_zone);
    const change = { ...given, ...(given.wake_phrases && { wake_phrases: given.wake_phrases.map(checkedPhrase) }) };
    const { values, flags } = this.#state.saved.chosen;
    const flagsNow = Object.keys(change).map((key) => [key, this.#flagText(key as keyof Choices)]);
    try {
      this.#state.save({
        chosen: { values: { ...values, ...change }, flags: { ...flags, ...Object.fromEntries(flagsNow) } },
      });
    } catch (error) {
      throw new Error(`it could not be saved: ${messageOf(error)}`);
    }
  }

  #valueOf<Key extends keyof Choices>(key: Key): Choices[Key] {
    const { values, flags } = this.#state.saved.chosen;
    return (flags[key] === this.#flagText(key) ? values[key] : undefined) ?? this.#flags[key];
  }

  #flagText(key: keyof Choices): string {
    return String(this.#flags[key] ?? '');
  }
}

export function localeLanguage(): Language {
  const { LC_ALL, LC_MESSAGES, LANG } = process.env;
  const locale = (LC_ALL || LC_MESSAGES || LANG || '').toLowerCase();
  return LANGUAGES.find((language) => locale.startsWith(language)) ?? 'en';
}

function checkedPhrase(text: string): string {
  try {
    return parseWakePhrase(text);
  } catch (error) {
    throw new Error(`"${text}" cannot be a wake phrase: ${messageOf(error)}`);
  }
}
