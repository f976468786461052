// The facts that were checked, each with what can be done about it.
import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import type { FactKind, Source } from "../core/facts/fact.ts";
import { plural } from "../core/format.ts";
import type { Comparison, FactView } from "../protocol/view.ts";
import { Button } from "./button.tsx";
import { type Select, type Selection, selectionOf } from "./selection.ts";

export interface FactProps {
  comparison: Comparison;
  canEdit: boolean;
  selection: Selection;
  select: Select;
}

const KINDS: Record<FactKind | "instructions" | "failure", string> = {
  instructions: "instructions",
  pin: "pin",
  note: "your edit",
  supplied: "from a summary file",
  words: "you",
  plan: "approved plan",
  file: "changed file",
  task: "open task",
  failure: "failure",
};

const STATUSES = {
  quoted: ["✓", "quoted"],
  "probably-kept": ["≈", "probably kept"],
  missing: ["✕", "missing"],
} as const;
const FIRST = 4;
const BATCH = 50;

export function AllFacts(props: FactProps) {
  const { facts } = props.comparison;
  const [isOpen, setOpen] = useState(false);
  if (!facts.length) return null;
  const tally = (some: FactView[]) => `${some.filter(({ status }) => status !== "missing").length} of ${some.length}`;
  const [needed, others] = [facts.filter(({ mustKeep }) => mustKeep), facts.filter(({ mustKeep }) => !mustKeep)];
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {plural(facts.length, "fact")}{" "}
        <small>
          {tally(needed)} must-keep facts kept{others.length ? ` · ${tally(others)} of the agent's findings kept` : ""}
        </small>
      </summary>
      {isOpen && (
        <ShortList
          label="All facts"
          items={[...needed, ...others]}
          draw={(fact) => <FactRow key={fact.id} {...props} fact={fact} />}
        />
      )}
    </details>
  );
}

/** It grows on request and never scrolls by itself, so no row is cut in half. */
export function ShortList<Item>(props: {
  label: string;
  items: Item[];
  draw(item: Item, index: number): ComponentChildren;
}) {
  const { label, items, draw } = props;
  const [limit, setLimit] = useState(FIRST);
  // The last row takes no more room than the button that would show it.
  const shown = items.length === limit + 1 ? items : items.slice(0, limit);
  return (
    <ul class="facts" aria-label={label}>
      {shown.map(draw)}
      {items.length > FIRST + 1 && (
        <li>
          <button
            type="button"
            class="link"
            onClick={() => setLimit(shown.length < items.length ? limit + BATCH : FIRST)}
          >
            {shown.length < items.length ? `Show more (${items.length - limit} left)` : "Show fewer"}
          </button>
        </li>
      )}
    </ul>
  );
}

export function HistoryLink({ source, about }: { source?: Source; about: string }) {
  if (!source) return null;
  return (
    <Button does={{ type: "open-history", goal: { entryId: source.entryId } }} kind="link" about={about}>
      Open in history
    </Button>
  );
}

export function FactRow({ fact, canEdit, selection, select }: FactProps & { fact: FactView }) {
  const { id, kind, text, status, source, isPinned, mustKeep } = fact;
  const [sign, word] = STATUSES[status];
  const about = useId();
  return (
    <li class={selection.id === id ? "selected" : ""}>
      <button type="button" class="item" id={about} title={text} onClick={() => select(selectionOf(fact))}>
        <span
          class={`mark ${status === "missing" && !mustKeep ? "" : status}`}
          role="img"
          aria-label={word}
          title={word}
        >
          {sign}
        </span>
        <span class="clipped">{text}</span>
        <small>{source ? `${KINDS[kind]}, turn ${source.turn}` : KINDS[kind]}</small>
      </button>
      <span class="links">
        <HistoryLink source={source} about={about} />
        {canEdit && status !== "quoted" && (
          <Button does={{ type: "restore", factIds: [id] }} kind="link" about={about}>
            Restore
          </Button>
        )}
        {canEdit && (
          <Button does={{ type: "pin", factId: id }} kind="link" about={about}>
            {isPinned ? "Unpin" : "Pin"}
          </Button>
        )}
      </span>
    </li>
  );
}
