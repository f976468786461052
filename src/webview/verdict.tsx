// The verdict in a line, and what can be done about it.
import { plural } from "../core/format.ts";
import { isDoubt } from "../core/gate/judgement.ts";
import type { Comparison, View } from "../protocol/view.ts";
import { Button } from "./button.tsx";

const SIGNS = { pass: "✓", lossy: "!", fail: "✕", unreadable: "?" };

const NAMES = { pass: "Pass", lossy: "Lossy", fail: "Fail", unreadable: "Unreadable" };

function explainVerdict({ verdict, facts, findings, account }: Comparison): string {
  if (verdict === "unreadable") return "the agent encrypted this summary, so it cannot be checked.";
  if (verdict === "pass") return account ?? "your words, files and tasks are kept; the reasoning was not checked.";
  const needed = facts.filter(({ mustKeep }) => mustKeep);
  const lost = needed.filter(({ status }) => status === "missing").length;
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const doubts = findings.filter(isDoubt).length;
  const faults = [
    errors && plural(errors, "problem"),
    doubts && `${plural(doubts, "claim")} to check`,
    lost && `${lost} of ${plural(needed.length, "fact")} ${lost === 1 ? "is" : "are"} missing`,
  ];
  return `${faults.filter(Boolean).join("; ")}. ${(verdict === "lossy" && account) || ""}`;
}

export function VerdictBar({ view, comparison }: { view: View; comparison: Comparison }) {
  const { verdict, findings, revision, blocked } = comparison;
  const factIds = findings.flatMap(({ factId }) => factId ?? []);
  return (
    <section class={`verdict ${verdict}`} aria-label="Verdict">
      <span class="sign" aria-hidden="true">
        {SIGNS[verdict]}
      </span>
      <p role="status">
        <b>{NAMES[verdict]}:</b> {explainVerdict(comparison)}
      </p>
      {view.target.compaction ? (
        view.inForce && (
          <div class="actions">
            <Button does={{ type: "undo" }} disabled={!view.canUndo}>
              Restore history
            </Button>
            <Button does={{ type: "repair" }} kind={verdict === "pass" ? "secondary" : "primary"} disabled={!!blocked}>
              Repair
            </Button>
          </div>
        )
      ) : (
        <div class="actions">
          {factIds.length > 0 && (
            <Button does={{ type: "restore", factIds }} kind="primary">
              Restore all
            </Button>
          )}
          <Button does={{ type: "edit" }}>Edit</Button>
          {!view.target.destination && (
            <>
              <Button does={{ type: "regenerate" }}>Regenerate…</Button>
              <Button does={{ type: "check" }} disabled={!!view.busy}>
                Check with a model
              </Button>
            </>
          )}
          {(view.phase === "stale" || view.isReadOnly) && <Button does={{ type: "continue" }}>Continue in…</Button>}
          <Button does={{ type: "discard" }}>Discard</Button>
          <Button
            does={{ type: "accept", revision }}
            kind={verdict === "pass" ? "primary" : "secondary"}
            disabled={!!blocked}
          >
            Accept
          </Button>
        </div>
      )}
    </section>
  );
}
