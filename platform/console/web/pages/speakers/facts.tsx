import { BellOff, Drama, Mic, MicOff, Moon, Undo2 } from 'lucide';
import type { VNode } from 'preact';
import type { DeviceState } from '../../../../../src/linx/protocol.ts';
import { formatTime } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { Button } from '../../ui/button.tsx';
import { Icon } from '../../ui/icon.tsx';
import { Item } from '../../ui/page.tsx';
import { AlarmRows } from '../alarms/rows.tsx';
import type { RunFunc } from './funcs.ts';

/** What a speaker holds beside its music, each with the button that ends it. */
export function Facts({ state, roleSetBy, run }: { state: DeviceState; roleSetBy?: string; run: RunFunc }): VNode {
  const { wake, role_prompt, time_zone, do_not_disturb, sleep_at } = state;
  const say = strings().speakers;
  return (
    <ul class="list facts">
      {wake && (
        <Item
          lead={<Icon of={wake.state === 'ready' ? Mic : MicOff} />}
          title={wake.phrases.join(' / ') || say.noWakePhrase}
          about={say.wakeStates[wake.state]}
        />
      )}
      {role_prompt && (
        <Item
          lead={<Icon of={Drama} />}
          title={<span class="clamp">{role_prompt}</span>}
          about={roleSetBy ? say.roleSetBy(roleSetBy) : say.role}
        >
          <Button
            look="quiet"
            icon={Undo2}
            label={say.resetRole}
            onPress={() => run('change_role', { role_prompt: '' })}
          />
        </Item>
      )}
      {do_not_disturb && (
        <Item lead={<Icon of={BellOff} />} title={say.doNotDisturb}>
          <Button onPress={() => run('linx_do_not_disturb', { on: false })}>{say.turnOff}</Button>
        </Item>
      )}
      {sleep_at && (
        <Item
          lead={<Icon of={Moon} />}
          title={formatTime(sleep_at, { hour: 'numeric', minute: '2-digit', timeZone: time_zone })}
          about={say.sleepTimer}
        >
          <Button onPress={() => run('linx_sleep', { seconds: 0 })}>{say.turnOff}</Button>
        </Item>
      )}
      <AlarmRows state={state} run={run} />
    </ul>
  );
}
