// What would be lost or is invented, and every fact that was checked.
import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import type { FactKind } from "../core/facts/fact.ts";
import { plural } from "../core/format.ts";
import type { Comparison, FactView } from "../protocol/view.ts";
import { Button } from "./button.tsx";
import { type Select, type Selection, selectionOf } from "./selection.ts";

interface Props {
  comparison: Comparison;
  canEdit: boolean;
  selection: Selection;
  select: Select;
}

const KINDS: Record<FactKind, string> = {
  pin: "pin",
  note: "your edit",
  supplied: "from a summary file",
  words: "you",
  plan: "approved plan",
  file: "changed file",
  task: "open task",
  failure: "failure",
  decision: "agent",
};

const STATUSES = {
  quoted: ["✓", "quoted"],
  "probably-kept": ["≈", "probably kept"],
  missing: ["✕", "missing"],
} as const;
const BATCH = 100;

export function Problems(props: Props) {
  const { comparison, canEdit, selection, select } = props;
  const { findings, facts, revision } = comparison;
  const faults = findings.filter(({ factId }) => !factId);
  const lost = facts.filter(({ mustKeep, status }) => mustKeep && status === "missing");
  if (!faults.length && !lost.length) return null;
  return (
    <FactList {...props} label="Problems" facts={lost}>
      {faults.map(({ check, message, span, source, drop }, index) => {
        const id = `finding-${index}`;
        return (
          <li key={id} class={selection.id === id ? "selected" : ""}>
            <button type="button" class="item" id={id} onClick={() => select({ id, span, entryId: source?.entryId })}>
              <span class="mark error" aria-hidden="true">
                ✕
              </span>
              <span class="whole">{message}</span>
              <small>{check}</small>
            </button>
            {canEdit && drop && (
              <Button does={{ type: "drop", span: drop, revision }} kind="link" about={id}>
                Drop claim
              </Button>
            )}
          </li>
        );
      })}
    </FactList>
  );
}

export function AllFacts(props: Props) {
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
      {isOpen && <FactList {...props} label="All facts" facts={[...needed, ...others]} />}
    </details>
  );
}

function FactList(props: Props & { label: string; facts: FactView[]; children?: ComponentChildren }) {
  const { label, facts, children } = props;
  const [limit, setLimit] = useState(BATCH);
  return (
    <ul class="facts" aria-label={label}>
      {children}
      {facts.slice(0, limit).map((fact) => (
        <FactRow key={fact.id} {...props} fact={fact} />
      ))}
      {facts.length > limit && (
        <li>
          <button type="button" class="link" onClick={() => setLimit(limit + BATCH)}>
            Show more ({facts.length - limit} left)
          </button>
        </li>
      )}
    </ul>
  );
}

function FactRow({ fact, canEdit, selection, select }: Props & { fact: FactView }) {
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
    </li>
  );
}
