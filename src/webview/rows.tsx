// The rows of a list of messages.
import type { ComponentChildren } from "preact";
import { formatTokens } from "../core/format.ts";
import type { Row } from "../protocol/rows.ts";
import { formatTime } from "../protocol/wording.ts";
import { Button } from "./button.tsx";
import type { Highlight } from "./marked-text.tsx";
import { Passage } from "./passage.tsx";

export type RowOf<Kind> = Extract<Row, { kind: Kind }>;
type Toggled<Kind> = { row: RowOf<Kind>; toggle(key: string): void };

export function GroupRow({ row, toggle, children }: Toggled<"group"> & { children?: ComponentChildren }) {
  const { key, label, tokens, isOpen } = row;
  return (
    <>
      <button type="button" class="item" aria-expanded={isOpen} onClick={() => toggle(key)}>
        <span class="clipped">{label}</span>
        <small>{formatTokens(tokens)} tokens</small>
      </button>
      {children}
    </>
  );
}

export function CompactionRow({ row: { compaction, author, time, savings } }: { row: RowOf<"compaction"> }) {
  return (
    <p>
      <b>Compacted by {author}</b> <small>{[time && formatTime(time), savings].filter(Boolean).join(" · ")}</small>{" "}
      <Button does={{ type: "open-audit", compaction }} kind="link">
        Audit
      </Button>
    </p>
  );
}

interface MessageProps extends Toggled<"message"> {
  marks: Highlight[];
  /** Given during a search, which it ends. */
  showInPlace?(): void;
  /** Beside the speaker, and at the end of that line. */
  remark?: ComponentChildren;
  end: ComponentChildren;
}

export function MessageRow({ row, marks, showInPlace, remark, end, toggle }: MessageProps) {
  const { key, speaker, label, text, clip } = row;
  const isWriting = speaker === "agent" || label === "report";
  return (
    <>
      <div class="byline">
        <b class={speaker}>{label}</b>
        {remark}
        {showInPlace && (
          <button type="button" class="link in-place" onClick={showInPlace}>
            Show in place
          </button>
        )}
        <span class="end">{end}</span>
      </div>
      <Passage {...{ text, marks }} format={speaker === "tool" ? "code" : isWriting ? "markdown" : "verbatim"} />
      {clip && (
        <button type="button" class="link" aria-expanded={clip === "open"} onClick={() => toggle(key)}>
          {clip === "open" ? "Show less" : "Show all"}
        </button>
      )}
    </>
  );
}
