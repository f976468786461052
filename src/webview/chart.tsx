// The context's size over the session, with the cut on it.
import { useEffect, useRef, useState } from "preact/hooks";
import { formatTokens, plural } from "../core/format.ts";
import type { Chart, Comparison } from "../protocol/view.ts";
import { send } from "./bridge.ts";

/** The arrow keys can be held down, and each move makes a new summary. */
const MOVE_DELAY_MS = 250;

export function ContextChart({ comparison }: { comparison: Comparison }) {
  const { chart, window, cost } = comparison;
  const { points, compactions, coldRestarts } = chart;
  const peak = Math.max(1, ...points.map(({ tokens }) => tokens));
  const line = points.map(({ x, tokens }) => `${x},${1 - tokens / peak}`).join(" ");
  const description = [
    `peak ${formatTokens(peak)} of ${formatTokens(window)}`,
    plural(compactions.length, "past compaction"),
    ...(coldRestarts.length ? [plural(coldRestarts.length, "cold restart")] : []),
  ].join(" · ");
  return (
    <section class="context" aria-label="Context over time">
      <div class="plot">
        <svg
          viewBox="0 0 1 1"
          preserveAspectRatio="none"
          role="img"
          aria-label={`Context size over time: ${description}`}
        >
          <polygon points={`0,1 ${line} 1,1`} />
          <polyline points={line} />
        </svg>
        {chart.cuts.length > 0 && <CutSlider cuts={chart.cuts} comparison={comparison} />}
        {compactions.map(({ x, label }) => (
          <span key={x} class="event compacted" style={{ left: `${100 * x}%` }} title={`Compacted: ${label}`} />
        ))}
        {coldRestarts.map((x) => (
          <span
            key={x}
            class="event cold"
            style={{ left: `${100 * x}%` }}
            title="Cold restart: the cache was written again"
          />
        ))}
      </div>
      <p>
        <small>{cost}</small> <small class="caption">{description}</small>
      </p>
    </section>
  );
}

function CutSlider({ cuts, comparison }: { cuts: Chart["cuts"]; comparison: Comparison }) {
  const actual = Math.max(
    0,
    cuts.findIndex(({ cut }) => cut === comparison.cut),
  );
  const [index, setIndex] = useState(actual);
  const timer = useRef(0);
  useEffect(() => setIndex(actual), [actual]);

  const move = (wanted: number) => {
    const to = Math.max(0, Math.min(cuts.length - 1, wanted));
    setIndex(to);
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => send({ type: "move-cut", cut: cuts[to]?.cut ?? 0 }), MOVE_DELAY_MS);
  };
  const drag = ({ currentTarget, clientX, buttons, pointerId }: PointerEvent & { currentTarget: HTMLElement }) => {
    if (buttons !== 1) return;
    currentTarget.setPointerCapture(pointerId);
    const { left, width } = currentTarget.getBoundingClientRect();
    const distances = cuts.map(({ x }) => Math.abs(x - (clientX - left) / width));
    move(distances.indexOf(distances.reduce((a, b) => Math.min(a, b))));
  };
  const press = (event: KeyboardEvent) => {
    const steps = {
      ArrowLeft: -1,
      ArrowDown: -1,
      ArrowRight: 1,
      ArrowUp: 1,
      PageDown: -10,
      PageUp: 10,
      Home: -Infinity,
      End: Infinity,
    };
    const step = steps[event.key as keyof typeof steps];
    if (!step) return;
    event.preventDefault();
    move(index + step);
  };

  const x = cuts[index]?.x ?? 1;
  return (
    <div
      class="slider"
      role="slider"
      tabIndex={0}
      title="Drag to move the cut"
      aria-label="Cut"
      aria-valuemin={0}
      aria-valuemax={cuts.length - 1}
      aria-valuenow={index}
      aria-valuetext={`${plural(comparison.folded, "message")} compacted, ${comparison.kept} kept`}
      onPointerDown={drag}
      onPointerMove={drag}
      onKeyDown={press}
    >
      <span class="handle" style={{ left: `${100 * x}%` }} />
    </div>
  );
}
