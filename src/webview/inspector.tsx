import { formatTokens, percent } from "../core/format.ts";
import { tokensIn } from "../core/session/message.ts";
import type { Comparison, View } from "../protocol/view.ts";
import { formatChange } from "../protocol/wording.ts";
import { Breakdown } from "./breakdown.tsx";
import { Button } from "./button.tsx";
import { Notices } from "./notices.tsx";
import { Done, NothingToCompact } from "./outcome.tsx";
import { Review } from "./review.tsx";
import { VerdictBar } from "./verdict.tsx";

export function Inspector({ view, contextVisits }: { view: View; contextVisits: number }) {
  const { title, agentName, comparison, done, target, parts } = view;
  const author = comparison && `${target.compaction ? "Compacted by " : ""}${comparison.author}`;
  return (
    <main>
      <header>
        <h1>
          <span class="clipped" title={title}>
            {title}
          </span>{" "}
          <small class="origin">
            {[...new Set([agentName, author]), comparison?.isEdited && "edited"].filter(Boolean).join(" · ")}
          </small>
        </h1>
        <span class="ways">
          <Button does={{ type: "open-history" }} kind="link">
            Open history
          </Button>
          <Button does={{ type: "continue" }} kind="link">
            Continue in…
          </Button>
        </span>
        {comparison &&
          (target.destination ? <Opening view={view} comparison={comparison} /> : <Saving comparison={comparison} />)}
      </header>
      {comparison && <VerdictBar view={view} comparison={comparison} />}
      <Notices view={view} />
      {comparison && <Review {...{ view, comparison, contextVisits }} />}
      {!comparison && (done ? <Done done={done} agentName={agentName} /> : <NothingToCompact phase={view.phase} />)}
      {parts && (!done || contextVisits > 0) && (
        <div class="diff">
          <div class="panes">
            <Breakdown parts={parts} />
          </div>
        </div>
      )}
    </main>
  );
}

function Opening({ view: { destinationName }, comparison }: { view: View; comparison: Comparison }) {
  return (
    <p>
      {destinationName ? `New session in ${destinationName}` : "Text to copy"}:{" "}
      <b>{formatTokens(tokensIn(comparison.summary))}</b> tokens
    </p>
  );
}

function Saving({ comparison: { tokensBefore, tokensAfter, window } }: { comparison: Comparison }) {
  const meter = (name: string, tokens: number) => (
    <>
      <span class="unseen">{name}</span>
      <b>{formatTokens(tokens)}</b>
      <span
        class={`meter ${name}`}
        title={`${percent(tokens, window)}% of the window of ${formatTokens(window)} tokens`}
      >
        <span class="fill" style={{ width: `${Math.min(100, (100 * tokens) / window)}%` }} />
      </span>
    </>
  );
  return (
    <p class="saving">
      {meter("before", tokensBefore)}
      <span aria-hidden="true">→</span>
      {meter("after", tokensAfter)}
      <span>{formatChange(tokensBefore, tokensAfter)} tokens</span>
    </p>
  );
}
