import { placeSettings, speakerSettings } from '../../device/settings/settings.ts';
import { platformSettings } from '../../platform/base/settings.ts';
import { logLevelSetting } from '../../src/cli/command.ts';

export const linxboxSettings = {
  ...placeSettings,
  ...platformSettings,
  ...speakerSettings,
  deviceId: { ...speakerSettings.deviceId, help: 'this device (default: linxbox)' },
  logLevel: logLevelSetting('warn'),
};
