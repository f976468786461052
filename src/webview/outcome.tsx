import { useEffect, useRef } from "preact/hooks";
import type { Conclusion, View, WayForward } from "../protocol/view.ts";
import { formatSaving, isLost } from "../protocol/wording.ts";
import { Button } from "./button.tsx";

const HEADLINES: Record<Conclusion["outcome"], string> = {
  committed: "Compacted",
  queued: "Queued",
  continued: "Copied",
  undone: "The history is back",
  "undo-cancelled": "The undo is cancelled",
  "handed-over": "Handed to the agent",
};

export function Done({ done, agentName }: { done: Conclusion; agentName: string }) {
  const { outcome, tokensBefore, tokensAfter, advice, command, createdIn, ways } = done;
  const heading = useRef<HTMLHeadingElement>(null);
  // The button that had the focus is gone.
  useEffect(() => void (document.hasFocus() && heading.current?.focus()), [outcome]);
  return (
    <section class="done" aria-labelledby="outcome">
      <h2 id="outcome" tabIndex={-1} ref={heading}>
        {createdIn ? `Continued in ${createdIn}` : HEADLINES[outcome]}
        {tokensBefore && tokensAfter ? `: ${formatSaving(tokensBefore, tokensAfter)}` : ""}
      </h2>
      <p>{advice}</p>
      {command && <pre>{command}</pre>}
      {ways && <WaysForward ways={ways} agentName={agentName} />}
      <div class="actions">
        {command && outcome !== "queued" && (
          <Button does={{ type: "run-resume" }} kind="primary">
            Resume in a terminal
          </Button>
        )}
        {command && <Button does={{ type: "copy-resume" }}>Copy command</Button>}
        {outcome === "committed" && <Button does={{ type: "undo" }}>Undo</Button>}
        {outcome === "queued" && <Button does={{ type: "cancel-queued" }}>Cancel it</Button>}
        {outcome === "undone" && <Button does={{ type: "compact" }}>Compact again</Button>}
        <Button does={{ type: "close" }}>Close</Button>
      </div>
    </section>
  );
}

const WAYS: Record<WayForward, [button: string, effect: (agent: string) => string]> = {
  reload: ["Reload Window", (agent) => `Stops what ${agent} is doing. The change is written during the reload.`],
  connect: ["Connect agent", (agent) => `Lets ${agent} take the change while it runs, now and in future.`],
  "apply-now": ["It is closed: apply now", () => "For a session that you have closed, and that still looks open."],
  continue: ["Continue in…", () => "Starts a new session from a summary of this one, in any agent."],
};

function WaysForward({ ways, agentName }: { ways: WayForward[]; agentName: string }) {
  return (
    <ul class="ways-forward" aria-label="Ways forward">
      {ways.map((way) => (
        <li key={way} class="way">
          <Button does={{ type: way }} kind={way === "reload" ? "primary" : "secondary"} about={way}>
            {WAYS[way][0]}
          </Button>
          <span id={way}>{WAYS[way][1](agentName)}</span>
        </li>
      ))}
    </ul>
  );
}

/** A draft, or a stale or lost compaction, can outlast what there was to fold. */
export function NothingToCompact({ phase }: Pick<View, "phase">) {
  return (
    <section class="done">
      <p>
        Nothing to compact: no new message lies before the turns that are kept. The settings{" "}
        <code>foldcheck.keepTurns</code> and <code>foldcheck.keepTokens</code> say how many those are.
      </p>
      {(phase === "draft" || phase === "stale" || phase === "lost" || phase === "undo-lost") && (
        <div class="actions">
          {isLost(phase) && <Button does={{ type: "apply-again" }}>Apply again</Button>}
          {phase !== "undo-lost" && <Button does={{ type: "discard" }}>Discard</Button>}
        </div>
      )}
    </section>
  );
}
