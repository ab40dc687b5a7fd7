import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { HourSummary } from '../../../../registry/activity/summary.ts';
import { query } from '../../api.ts';
import { useApi } from '../../data.ts';
import { duration, formatTime, number } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { Button } from '../../ui/button.tsx';
import { Loaded } from '../../ui/notices.tsx';

/** The query fields that narrow the activity log. */
export type Filter = Record<string, string>;

const LIVE_MS = 10_000;
const HOUR_MS = 3_600_000;
const RANGES = [
  { name: 'day', bars: 24, hoursEach: 1 },
  { name: 'week', bars: 28, hoursEach: 6 },
  { name: 'month', bars: 30, hoursEach: 24 },
] as const;
type Range = (typeof RANGES)[number];

interface Bar {
  start: number;
  calls: number;
  errors: number;
  meanMs: number;
}

function summed(start: number, hours: HourSummary[]): Bar {
  const sum = (field: 'calls' | 'errors' | 'total_ms'): number => hours.reduce((total, hour) => total + hour[field], 0);
  return { start, calls: sum('calls'), errors: sum('errors'), meanMs: sum('total_ms') / (sum('calls') || 1) };
}

/** Groups the hours into bars, of which the last ends with the current hour. */
function barsOf(hours: HourSummary[], { bars, hoursEach }: Range): Bar[] {
  const [end, width] = [(Math.floor(Date.now() / HOUR_MS) + 1) * HOUR_MS, hoursEach * HOUR_MS];
  return Array.from({ length: bars }, (_, at) => {
    const start = end - (bars - at) * width;
    return summed(
      start,
      hours.filter(({ hour }) => Date.parse(hour) >= start && Date.parse(hour) < start + width),
    );
  });
}

export function Chart({ filter }: { filter: Filter }): VNode {
  const [range, setRange] = useState<Range>(RANGES[0]);
  const found = useApi<{ hours: HourSummary[] }>(
    `/activity/summary${query({ ...filter, hours: range.bars * range.hoursEach })}`,
    { everyMs: LIVE_MS },
  );
  return (
    <section class="card" aria-label={strings().activity.chart}>
      <div class="row chips">
        {RANGES.map((each) => (
          <Button key={each.bars} pressed={each === range} onPress={() => setRange(each)}>
            {strings().activity.ranges[each.name]}
          </Button>
        ))}
      </div>
      <Loaded from={found}>
        {({ hours }) => {
          const [bars, all] = [barsOf(hours, range), summed(0, hours)];
          const label = (start: number): string =>
            formatTime(
              start,
              range.hoursEach === 1
                ? { weekday: 'short', hour: 'numeric', minute: '2-digit' }
                : { month: 'short', day: 'numeric' },
            );
          return (
            <div class="plots">
              <Plot name={strings().activity.callCount} field="calls" show={number} {...{ bars, all, label }} />
              <Plot name={strings().activity.errorCount} field="errors" show={number} {...{ bars, all, label }} />
              <Plot name={strings().activity.meanTime} field="meanMs" show={duration} {...{ bars, all, label }} />
            </div>
          );
        }}
      </Loaded>
    </section>
  );
}

interface PlotProps {
  name: string;
  field: Exclude<keyof Bar, 'start'>;
  bars: Bar[];
  all: Bar;
  show(value: number): string;
  label(start: number): string;
}

function Plot({ name, field, bars, all, show, label }: PlotProps): VNode {
  const most = Math.max(...bars.map((bar) => bar[field]));
  const peak = strings().activity.peak(show(most));
  return (
    <figure class={`plot ${field}`}>
      <figcaption>
        <small>{name}</small>
        <strong>{show(all[field])}</strong>
        <small>{peak}</small>
      </figcaption>
      <div class="bars" role="img" aria-label={`${name}: ${peak}`}>
        {bars.map((bar) => (
          <div key={bar.start} title={`${label(bar.start)}: ${show(bar[field])}`}>
            {bar[field] > 0 && <div style={{ height: `${(100 * bar[field]) / most}%` }} />}
          </div>
        ))}
      </div>
      <div class="axis">
        <small>{label(bars[0]?.start ?? 0)}</small>
        <small>{strings().activity.now}</small>
      </div>
    </figure>
  );
}
