import { createLogger } from '../../src/base/log.ts';
import { type Diagnosis, DOCTOR_MS } from '../../src/linx/doctor.ts';
import { DeviceAbsent, sendCommand } from '../control/client.ts';
import { Device } from '../device.ts';
import { printFindings } from '../doctor/findings.ts';
import { type DeviceSettings, stateDirOf } from '../settings/settings.ts';

/** `linx-device doctor`. A running device runs the checks itself. Otherwise one is started for a moment, with no alarms. */
export async function doctor(settings: DeviceSettings, asJson: boolean): Promise<void> {
  const asked = sendCommand<Diagnosis>(stateDirOf(settings), { command: 'doctor' }, AbortSignal.timeout(DOCTOR_MS));
  const { findings } = await asked.catch(async (error) => {
    if (!(error instanceof DeviceAbsent)) throw error;
    console.error('No device is running, so one is started for these checks.');
    const device = await Device.open(settings, createLogger('silent'));
    return device.diagnose().finally(() => device.close());
  });
  printFindings(findings, asJson);
}
