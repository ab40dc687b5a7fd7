import { AlarmClock, BellRing, Pause, Play, Timer, X } from 'lucide';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { AlarmState, RungAlarm } from '../../../../../src/linx/alarms.ts';
import type { DeviceState } from '../../../../../src/linx/protocol.ts';
import { formatTime } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { Button } from '../../ui/button.tsx';
import { Icon } from '../../ui/icon.tsx';
import { Item } from '../../ui/page.tsx';
import type { RunFunc } from '../speakers/funcs.ts';

/** A speaker's alarms and timers, as rows of a list. */
export function AlarmRows({
  state: { rung, alarms, time_zone: timeZone },
  run,
}: {
  state: DeviceState;
  run: RunFunc;
}): VNode {
  const say = strings().speakers;
  const silence = ({ id, music }: RungAlarm): Promise<void> => {
    // Only an alarm's own music ends with it. One that repeats is set again, since cancelling would delete it.
    const next = alarms.find((alarm) => alarm.id === id);
    if (music !== undefined) return run('linx_stop');
    return next ? run('linx_alarm', next) : run('linx_alarm_cancel', { id });
  };
  return (
    <>
      {rung?.ringing && (
        <Item lead={<Icon of={BellRing} />} title={say.ringing} about={rung.label}>
          <Button look="primary" onPress={() => silence(rung)}>
            {say.silence}
          </Button>
        </Item>
      )}
      {alarms.map((alarm) => {
        const { id, at, label, seconds, paused_at } = alarm;
        const [isTimer, isPaused] = [seconds !== undefined, paused_at !== undefined];
        return (
          <Item
            key={id}
            lead={<Icon of={isTimer ? Timer : AlarmClock} />}
            title={
              <strong class="figure">
                {isTimer ? (
                  <Countdown timer={alarm} />
                ) : (
                  formatTime(at, { hour: 'numeric', minute: '2-digit', timeZone })
                )}
              </strong>
            }
            about={[
              label || (isTimer ? say.timer : say.alarm),
              isTimer ? isPaused && say.paused : daysOf(alarm, timeZone),
            ]
              .filter(Boolean)
              .join(' · ')}
          >
            {isTimer && (
              <Button
                look="quiet"
                icon={isPaused ? Play : Pause}
                label={isPaused ? say.resumeTimer : say.pauseTimer}
                onPress={() => run('linx_alarm_pause', { id, paused: !isPaused })}
              />
            )}
            <Button
              look="quiet"
              icon={X}
              label={isTimer ? say.cancelTimer : say.cancelAlarm}
              onPress={() => run('linx_alarm_cancel', { id })}
            />
          </Item>
        );
      })}
    </>
  );
}

function Countdown({ timer: { at, paused_at } }: { timer: AlarmState }): VNode {
  const [, setNow] = useState(0);
  useEffect(() => {
    const tick = setInterval(() => setNow(Date.now()), 500);
    return () => clearInterval(tick);
  }, []);
  const left = Math.max(0, Math.ceil(paused_at ?? (Date.parse(at) - Date.now()) / 1000));
  const parts = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60].slice(left < 3600 ? 1 : 0);
  return <>{parts.map((part, place) => String(part).padStart(place > 0 ? 2 : 1, '0')).join(':')}</>;
}

function daysOf({ at, repeat }: AlarmState, timeZone: string | undefined): string {
  const say = strings().speakers;
  if (!Array.isArray(repeat)) return repeat === 'china_workdays' ? say.chinaWorkdays : say.everyMonth;
  if (repeat.length === 0) return formatTime(at, { weekday: 'short', month: 'short', day: 'numeric', timeZone });
  return repeat.length === 7 ? say.everyDay : repeat.map((day) => say.days[day]).join(' ');
}
