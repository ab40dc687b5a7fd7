export const alarmFailed = 'That did not work, so the timers and alarms are not as you asked.';
