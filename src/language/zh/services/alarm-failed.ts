export const alarmFailed = '没有成功，计时器和闹钟没有按你说的设置。';
