// What fills the context: by kind, then by tool, file and MCP server, and then the largest messages of each.
import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { formatTokens, percent, plural } from "../core/format.ts";
import { groupByKind } from "../core/session/breakdown.ts";
import type { MessageView, PartView } from "../protocol/view.ts";
import { send } from "./bridge.ts";
import { type Choices, KeepDrop } from "./choice.tsx";
import { Path } from "./path.tsx";
import { ShortList } from "./short-list.tsx";

const openInHistory = ({ entryId }: MessageView) => send({ type: "open-history", goal: { entryId } });

export function Breakdown({ parts, choices }: { parts: PartView[]; choices?: Choices }) {
  const total = parts.reduce((sum, { tokens }) => sum + tokens, 0);
  const kinds = groupByKind(parts);
  return (
    <section class="pane" aria-labelledby="breakdown">
      <h2 id="breakdown">
        What fills the context: {formatTokens(total)} tokens <small>the parts are estimates</small>
      </h2>
      <div class="shares" aria-hidden="true">
        {kinds.map(({ kind, label, tokens }) => (
          <span key={kind} class={`kind-${kind}`} title={label} style={{ flexGrow: tokens }} />
        ))}
      </div>
      <ul class="scroller breakdown">
        {kinds.map(({ kind, label, tokens, parts }) => {
          const name = (
            <b class="clipped">
              <span class={`swatch kind-${kind}`} /> {label} <small>{percent(tokens, total)}%</small>
            </b>
          );
          const [only] = parts;
          if (only?.name === label) return <PartRow key={kind} part={only} {...{ name, choices }} />;
          return (
            <li key={kind}>
              <div class="part">
                <span class="item">
                  <span class="size">{formatTokens(tokens)}</span>
                  {name}
                </span>
              </div>
              <ShortList
                label={label}
                items={parts}
                draw={(part) => <PartRow key={part.name} {...{ part, choices }} />}
              />
            </li>
          );
        })}
      </ul>
    </section>
  );
}

function PartRow({ part, name, choices }: { part: PartView; name?: ComponentChildren; choices: Choices }) {
  const { kind, tokens, count, largest, choice } = part;
  const [isOpen, setOpen] = useState(false);
  const about = useId();
  const [first] = largest;
  const text = (
    <>
      <span class="size">{formatTokens(tokens)}</span>
      {name ?? (kind === "file" ? <Path path={part.name} /> : <span class="clipped">{part.name}</span>)}
    </>
  );
  return (
    <li>
      <div class="part">
        {first ? (
          <button
            type="button"
            class="item"
            id={about}
            title="Open in the history"
            onClick={() => openInHistory(first)}
          >
            {text}
          </button>
        ) : (
          <span class="item">{text}</span>
        )}
        {count > 1 && (
          <button
            type="button"
            class="link more"
            aria-expanded={isOpen}
            aria-describedby={about}
            onClick={() => setOpen(!isOpen)}
          >
            {plural(count, "message")}
          </button>
        )}
        <KeepDrop {...{ choices, about }} {...choice} />
      </div>
      {isOpen && (
        <ul aria-label={`The largest of ${part.name}`}>
          {largest.map((message, index) => (
            <MessageLine
              key={index}
              message={message}
              choices={choice.drop.includes(message.entryId) ? choices : undefined}
            />
          ))}
        </ul>
      )}
    </li>
  );
}

export function MessageLine({ message, choices }: { message: MessageView; choices: Choices }) {
  const { entryId, line, label, tokens } = message;
  const about = useId();
  return (
    <li class="part">
      <button type="button" class="item" id={about} title={label} onClick={() => openInHistory(message)}>
        <span class="size">{formatTokens(tokens)}</span>
        <span class="clipped">{label}</span>
        <small>line {line}</small>
      </button>
      <KeepDrop {...{ choices, about }} keep={[entryId]} />
    </li>
  );
}
