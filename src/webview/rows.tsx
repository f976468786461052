import { formatTokens } from "../core/format.ts";
import type { FactView, Row } from "../protocol/view.ts";
import { Button } from "./button.tsx";
import { Markdown } from "./markdown.tsx";
import { type Select, selectionOf } from "./selection.ts";

type Of<Kind> = { row: Extract<Row, { kind: Kind }>; toggle(key: string): void };

export function GroupRow({ row: { key, label, tokens, isOpen }, toggle }: Of<"group">) {
  return (
    <button type="button" class="item" aria-expanded={isOpen} onClick={() => toggle(key)}>
      <span class="clipped">{label}</span>
      <small>{formatTokens(tokens)} tokens</small>
    </button>
  );
}

interface MessageProps extends Of<"message"> {
  facts: FactView[];
  search: string;
  canCut: boolean;
  select: Select;
}

export function MessageRow({ row, facts, search, canCut, toggle, select }: MessageProps) {
  const { key, speaker, label, text, tokens, clip, cut } = row;
  const fact = facts.find(({ mustKeep, status }) => mustKeep && status === "missing") ?? facts.find(({ span }) => span);
  const isLost = fact?.status === "missing";
  return (
    <>
      <div class="byline">
        <b class={speaker}>{label}</b>
        {fact && (
          <button type="button" class="link" onClick={() => select(selectionOf(fact))}>
            <span class={`mark ${fact.status}`} aria-hidden="true">
              {isLost ? "✕" : "✓"}
            </span>
            {isLost ? "missing" : "in the summary"}
          </button>
        )}
        <span class="end">
          {canCut && cut !== undefined && (
            <Button does={{ type: "move-cut", cut }} kind="link">
              Keep from here
            </Button>
          )}
          <small>{formatTokens(tokens)}</small>
        </span>
      </div>
      {search || speaker !== "agent" ? (
        <div class={speaker === "tool" ? "verbatim code" : "verbatim"}>{marked(text, search)}</div>
      ) : (
        <Markdown text={text} />
      )}
      {clip && (
        <button type="button" class="link" aria-expanded={clip === "open"} onClick={() => toggle(key)}>
          {clip === "open" ? "Show less" : "Show all"}
        </button>
      )}
    </>
  );
}

function marked(text: string, search: string) {
  if (!search) return text;
  const pattern = new RegExp(`(${search.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i");
  return text.split(pattern).map((piece, index) => (index % 2 ? <mark key={index}>{piece}</mark> : piece));
}
