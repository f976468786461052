import { useEffect, useRef } from "preact/hooks";
import type { Outcome } from "../protocol/view.ts";
import { formatSaving } from "../protocol/wording.ts";
import { Button } from "./button.tsx";

const HEADLINES: Record<Outcome["outcome"], string> = {
  committed: "Compacted",
  queued: "Queued",
  undone: "The history is back",
  "handed-over": "Handed to the agent",
};

export function Done({ done: { outcome, tokensBefore, tokensAfter, advice, command } }: { done: Outcome }) {
  const heading = useRef<HTMLHeadingElement>(null);
  // The button that had the focus is gone.
  useEffect(() => void (document.hasFocus() && heading.current?.focus()), [outcome]);
  return (
    <section class="done" aria-labelledby="outcome">
      <h2 id="outcome" tabIndex={-1} ref={heading}>
        {HEADLINES[outcome]}
        {tokensBefore && tokensAfter ? `: ${formatSaving(tokensBefore, tokensAfter)}` : ""}
      </h2>
      <p>{advice}</p>
      {command && <pre>{command}</pre>}
      <div class="actions">
        {command && outcome !== "queued" && (
          <Button does={{ type: "run-resume" }} kind="primary">
            Resume in a terminal
          </Button>
        )}
        {command && <Button does={{ type: "copy-resume" }}>Copy command</Button>}
        {outcome === "committed" && <Button does={{ type: "undo" }}>Undo</Button>}
        {outcome === "queued" && <Button does={{ type: "cancel-queued" }}>Cancel it</Button>}
        <Button does={{ type: "close" }}>Close</Button>
      </div>
    </section>
  );
}
