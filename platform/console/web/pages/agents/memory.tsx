import { Brain } from 'lucide';
import type { VNode } from 'preact';
import type { Memory } from '../../../../services/memory/memories.ts';
import { change, SELDOM_MS, useApi } from '../../data.ts';
import { dateAndTime } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { ConfirmButton, DeleteButton } from '../../ui/dialog.tsx';
import { Input } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Empty, Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';

const MAX_TEXT = 500;

export function Memories(): VNode {
  const say = strings().memory;
  const found = useApi<{ memories: Memory[] }>('/memories', { everyMs: SELDOM_MS });
  const eraseAll = Boolean(found.data?.memories.length) && (
    <ConfirmButton
      look="danger"
      question={say.eraseAllQuestion}
      warning={say.eraseWarning}
      verb={say.eraseAll}
      onConfirm={() => change('POST', '/memories/clear')}
    >
      {say.eraseAll}
    </ConfirmButton>
  );
  return (
    <Section title={say.title} about={say.about} actions={eraseAll}>
      <Form
        inline
        queues
        verb={say.remember}
        onSubmit={(values) => change('POST', '/memories', { text: values.text('text') })}
      >
        <Input bare label={say.fact} placeholder={say.fact} name="text" maxLength={MAX_TEXT} required />
      </Form>
      <Loaded from={found}>
        {({ memories }) =>
          memories.length === 0 ? (
            <Empty icon={Brain} title={say.none}>
              {say.noneHint}
            </Empty>
          ) : (
            <ul class="list">
              {memories.map(({ id, text, updated_at }) => (
                <Item key={id} title={text} about={dateAndTime(updated_at)}>
                  <DeleteButton
                    name={text}
                    warning={say.eraseWarning}
                    onConfirm={() => change('DELETE', `/memories/${id}`)}
                  />
                </Item>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Section>
  );
}
