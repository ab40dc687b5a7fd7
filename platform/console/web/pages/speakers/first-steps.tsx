import { Check } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ChatAnswer } from '../../../../entries/rest/chat.ts';
import type { Transcript } from '../../../../entries/rest/transcripts.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import { BASE, query, request } from '../../api.ts';
import { SELDOM_MS, useApi } from '../../data.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Button } from '../../ui/button.tsx';
import { DeviceCommand } from '../../ui/device-command.tsx';
import { Icon } from '../../ui/icon.tsx';
import { Section } from '../../ui/page.tsx';
import { BoardAddress } from './board.tsx';
import { pathOf } from './funcs.ts';

const IS_LOOPBACK = /^(127\.|localhost$|\[::1\])/.test(location.hostname);

/** Leads an account with no speaker to its first. `pair` is the button for that. */
export function FirstSteps({ pair }: { pair: VNode }): VNode {
  const say = strings().speakers;
  return (
    <Section title={say.empty} about={say.threeSteps}>
      <ol class="steps">
        <Step title={say.stepStart}>
          <p>{say.stepStartHint}</p>
          <DeviceCommand words={`run --url ${BASE}/mcp`} />
          {IS_LOOPBACK && <small>{say.loopbackHint}</small>}
          <BoardAddress />
        </Step>
        <Step title={say.stepPair}>
          <div>{pair}</div>
        </Step>
        <Step title={say.stepAsk} />
      </ol>
      <a href={href('agents')}>{say.tryPlayground}</a>
    </Section>
  );
}

/** The last step, until the account's only speaker has been asked something. */
export function FirstQuestion({ device }: { device: Device }): VNode | null {
  const { device_id, agent_id, name, state, created_at } = device;
  const [say, key] = [strings().speakers, `linx-asked-${created_at}`];
  const [isOver, setOver] = useState(localStorage.getItem(key) !== null);
  const [reply, setReply] = useState('');
  const asked = useApi<{ turns: Transcript[] }>(`/transcripts${query({ device_id, page_size: 1 })}`, {
    everyMs: isOver ? undefined : SELDOM_MS,
  });
  if (isOver || !state || device.board || asked.data?.turns.length !== 0) return null;
  const question = strings(state.language).speakers.firstQuestion;
  const ask = async (): Promise<void> => {
    const { reply: text } = await request<ChatAnswer>('POST', `/agents/${agent_id}/chat`, {
      text: question,
      state,
      session_id: 'playground-first',
    });
    await request('POST', `${pathOf(device)}/say`, { text });
    setReply(text);
  };
  const end = (): void => {
    localStorage.setItem(key, '');
    setOver(true);
  };
  const phrase = state.wake?.state === 'ready' && state.wake.phrases[0];
  return (
    <Section title={say.stepAsk} about={phrase ? say.sayThis(phrase, question) : say.cannotHearYet}>
      {reply && (
        <p role="status" class="row">
          <Icon of={Check} /> {say.answered(name, reply)}
        </p>
      )}
      {reply && <small>{say.heardNothingHint}</small>}
      <div class="row">
        <Button look={reply ? undefined : 'primary'} onPress={ask}>
          {say.askForMe}
        </Button>
        <Button look={reply ? 'primary' : 'quiet'} onPress={end}>
          {reply ? say.finish : say.skip}
        </Button>
      </div>
    </Section>
  );
}

function Step({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <li>
      <strong>{title}</strong>
      {children}
    </li>
  );
}
