// The facts that were checked, each with what can be done about it.
import { useId } from "preact/hooks";
import type { FactKind, FactSource } from "../core/facts/fact.ts";
import type { Comparison, FactView } from "../protocol/view.ts";
import { Button } from "./button.tsx";
import { Path } from "./path.tsx";
import { type PageSelection, type Select, selectFact } from "./selection.ts";
import { ShortList } from "./short-list.tsx";

export interface FactProps {
  comparison: Comparison;
  canEdit: boolean;
  selection: PageSelection;
  select: Select;
}

const KINDS: Record<FactKind, string> = {
  instructions: "instructions",
  pin: "pin",
  note: "your edit",
  supplied: "from a summary file",
  words: "you",
  plan: "approved plan",
  file: "changed file",
  task: "open task",
};

const STATUSES = {
  quoted: ["✓", "quoted"],
  "probably-kept": ["≈", "probably kept"],
  missing: ["✕", "missing"],
} as const;

export function AllFacts(props: FactProps) {
  const facts = props.comparison.facts.toSorted((a, b) => Number(b.mustKeep) - Number(a.mustKeep));
  const needed = facts.filter(({ mustKeep }) => mustKeep);
  return (
    <section class="pane" aria-labelledby="facts">
      <h2 id="facts">
        Facts: {needed.filter(({ status }) => status !== "missing").length} of {needed.length} that must be kept are
        there
      </h2>
      <div class="scroller">
        <ShortList
          label="All facts"
          items={facts}
          first={100}
          draw={(fact) => <FactRow key={fact.id} {...props} fact={fact} />}
        />
      </div>
    </section>
  );
}

export function HistoryLink({ source, about }: { source?: FactSource; about: string }) {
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
      <button type="button" class="item" id={about} title={text} onClick={() => select(selectFact(fact))}>
        <span
          class={`mark ${status === "missing" && !mustKeep ? "" : status}`}
          role="img"
          aria-label={word}
          title={word}
        >
          {sign}
        </span>
        {kind === "file" ? <Path path={text} /> : <span class="clipped">{text}</span>}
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
