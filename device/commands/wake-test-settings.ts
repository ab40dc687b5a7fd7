import type { Settings } from '../../src/cli/setting.ts';
import { jsonSetting, placeSettings, speakerSettings } from '../settings/settings.ts';
import { engineModelSettings } from '../settings/voice.ts';

const { language, wakePhrase, wakeSensitivity } = speakerSettings;

export const wakeTestSettings = {
  wakePhrase,
  wakeSensitivity,
  language,
  dataDir: placeSettings.dataDir,
  ...engineModelSettings,
  json: jsonSetting,
};

export type WakeTestSettings = Settings<typeof wakeTestSettings>;
