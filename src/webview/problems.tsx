// What is contradicted, doubted or missing, in that order.
import { useId } from "preact/hooks";
import { oneLine } from "../core/format.ts";
import { type Finding, isDoubt } from "../core/gate/judgement.ts";
import { Button } from "./button.tsx";
import { type FactProps, FactRow, HistoryLink } from "./facts.tsx";
import { ShortList } from "./short-list.tsx";

const QUOTED = 300;
/** A message quotes the sentence for places that show nothing else. Here it stands beside its evidence. */
const OWN_QUOTATION = / The summary says: ".*"$/;

const rankFinding = (finding: Finding): number => (finding.severity === "error" ? 0 : isDoubt(finding) ? 1 : 2);

export function Problems(props: FactProps) {
  const { findings, facts } = props.comparison;
  const factsById = new Map(facts.map((fact) => [fact.id, fact]));
  const draw = (finding: Finding, index: number) => {
    const fact = factsById.get(finding.factId ?? "");
    const id = `finding-${index}`;
    return fact ? (
      <FactRow key={fact.id} {...props} fact={fact} />
    ) : (
      <FindingRow key={id} {...{ ...props, id, finding }} />
    );
  };
  const ranked = findings.toSorted((a, b) => rankFinding(a) - rankFinding(b));
  return <ShortList label="Problems" items={ranked} first={3} draw={draw} />;
}

function FindingRow({
  id,
  finding,
  comparison,
  canEdit,
  selection,
  select,
}: FactProps & { id: string; finding: Finding }) {
  const { check, severity, message, advice, span, drop, evidence } = finding;
  const { summary } = comparison;
  const source = evidence?.source ?? finding.source;
  const sentence = drop && span && oneLine(summary.slice(span.start, span.end), QUOTED);
  const about = useId();
  return (
    <li class={selection.id === id ? "finding selected" : "finding"}>
      <button
        type="button"
        class="item"
        id={about}
        title={check}
        onClick={() => select({ id, span, entryId: source?.entryId })}
      >
        <span class={`mark ${severity}`} aria-hidden="true">
          {severity === "error" ? "✕" : isDoubt(finding) ? "?" : "·"}
        </span>
        <span class="whole">
          {sentence ? message.replace(OWN_QUOTATION, "") : message} {canEdit && advice}
          {(sentence || evidence) && (
            <span class="quotes">
              {sentence && (
                <span>
                  <small>The summary says</small> <q>{sentence}</q>
                </span>
              )}
              {evidence && (
                <span>
                  <small>{severity === "error" ? "The history says" : "Nearest in the history"}</small>{" "}
                  <q>{oneLine(evidence.text, QUOTED)}</q>
                </span>
              )}
            </span>
          )}
        </span>
      </button>
      <span class="links">
        <HistoryLink source={source} about={about} />
        {canEdit && drop && span && (
          <Button does={{ type: "drop-claim", claim: summary.slice(span.start, span.end) }} kind="link" about={about}>
            Drop claim
          </Button>
        )}
      </span>
    </li>
  );
}
