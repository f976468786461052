import { useEffect, useState } from "preact/hooks";
import { plural } from "../core/format.ts";
import type { Comparison, View } from "../protocol/view.ts";
import { Button } from "./button.tsx";

const SIGNS = { pass: "✓", lossy: "!", fail: "✕", unreadable: "?" };

function headline({ verdict, facts, findings }: Comparison): [verdict: string, meaning: string] {
  const needed = facts.filter(({ mustKeep }) => mustKeep);
  const lost = needed.filter(({ status }) => status === "missing").length;
  const losses = `${lost} of ${plural(needed.length, "fact")} ${lost === 1 ? "is" : "are"} missing`;
  const errors = plural(findings.filter(({ severity }) => severity === "error").length, "problem");
  if (verdict === "pass") return ["Pass", "your words, files and tasks are kept; the reasoning was not checked"];
  if (verdict === "lossy") return ["Lossy", losses];
  if (verdict === "fail") return ["Fail", lost ? `${errors}, and ${losses}` : errors];
  return ["Unreadable", "the agent encrypted this summary, so it cannot be checked"];
}

export function VerdictBar({ view, comparison }: { view: View; comparison: Comparison }) {
  const { verdict, findings, revision, blocked } = comparison;
  const [name, meaning] = headline(comparison);
  const factIds = findings.flatMap(({ factId }) => factId ?? []);
  return (
    <section class={`verdict ${verdict}`} aria-label="Verdict">
      <span class="sign" aria-hidden="true">
        {SIGNS[verdict]}
      </span>
      <p role="status">
        <b>{name}:</b> {meaning}
      </p>
      {view.target.compaction ? (
        view.inForce && (
          <div class="actions">
            <Button does={{ type: "undo" }} disabled={!!blocked}>
              Restore history
            </Button>
            <Button does={{ type: "repair" }} kind="primary" disabled={!!blocked}>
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
          <Button does={{ type: "regenerate" }}>Regenerate…</Button>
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

export function Notices({ view: { notice, busy, deadline, agentName, comparison } }: { view: View }) {
  return (
    <div class="notices" aria-live="polite">
      {deadline && (
        <p>
          {agentName} is waiting for your review. <Countdown deadline={deadline} isEdited={!!comparison?.isEdited} />
        </p>
      )}
      {busy && (
        <p class="busy">
          {busy}{" "}
          <Button does={{ type: "cancel" }} kind="link">
            Cancel
          </Button>
        </p>
      )}
      {notice && <p>{notice}</p>}
      {comparison?.blocked && <p>{comparison.blocked}</p>}
    </div>
  );
}

function Countdown({ deadline, isEdited }: { deadline: number; isEdited: boolean }) {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.round((deadline - now) / 1000));
  return (
    <span role="timer" aria-live="off">
      In {plural(seconds, "second")} {isEdited ? "it goes on, and your draft is kept" : "the check alone decides"}. Each
      edit restarts the clock.
    </span>
  );
}
