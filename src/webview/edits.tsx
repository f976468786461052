// All that the person has changed, each with a way to take it back, and what was masked in a continuation.
import { useId, useState } from "preact/hooks";
import { oneLine } from "../core/format.ts";
import type { Comparison, EditsView } from "../protocol/view.ts";
import { MessageLine } from "./breakdown.tsx";
import { send } from "./bridge.ts";
import { Button } from "./button.tsx";
import { mapChoices } from "./choice.tsx";
import { ShortList } from "./short-list.tsx";

export const countEdits = ({ prose, edits }: Comparison): number =>
  Number(!!prose) + (edits?.struck.length ?? 0) + (edits?.choices.length ?? 0);

export function Edits({ comparison, edits }: { comparison: Comparison; edits: EditsView }) {
  const { prose, masked } = comparison;
  const choices = mapChoices(edits);
  return (
    <section class="pane" aria-labelledby="edits">
      <h2 id="edits">Your edits</h2>
      <div class="scroller edits">
        <h3>Your own words</h3>
        <p class="verbatim">
          {prose || "Add what the agent should know."}{" "}
          <Button does={{ type: "edit" }} kind="link">
            Open the editor
          </Button>
        </p>
        {masked && (
          <>
            <h3>Masked</h3>
            {!masked.length && <p>No secret was found. Strike out any that you know of.</p>}
            <ShortList
              label="Masked"
              items={masked}
              draw={(secret, index) => <MaskedRow key={index} secret={secret} />}
            />
          </>
        )}
        <h3>Struck out</h3>
        <p>
          Select a passage in a message or in the summary, or type it. It is left out wherever it stands, now and later.
        </p>
        <StrikeForm />
        <ul class="facts" aria-label="Struck out">
          {edits.struck.map(({ passage, isInTail }) => (
            <StruckRow key={passage} {...{ passage, isInTail }} />
          ))}
        </ul>
        <h3>Kept and dropped</h3>
        {!edits.choices.length && <p>Every row under Messages and Context has Keep and Drop.</p>}
        <ShortList
          label="Kept and dropped"
          items={edits.choices}
          draw={(message) => <MessageLine key={message.entryId} {...{ message, choices }} />}
        />
      </div>
    </section>
  );
}

function StrikeForm() {
  const [text, setText] = useState("");
  const strike = () => {
    send({ type: "strike", passages: [text] });
    setText("");
  };
  return (
    <div class="filters">
      <input
        aria-label="Passage to strike out"
        placeholder="Passage to strike out"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={({ key }) => key === "Enter" && strike()}
      />
      <button type="button" class="secondary" disabled={!text.trim()} onClick={strike}>
        Strike out
      </button>
    </div>
  );
}

function StruckRow({ passage, isInTail }: EditsView["struck"][number]) {
  const about = useId();
  return (
    <li>
      <span class="whole" id={about}>
        <s>{oneLine(passage, 300)}</s>{" "}
        {isInTail && <small>It is also after the cut, where messages stay word for word. Move the cut past it.</small>}
      </span>
      <Button does={{ type: "unstrike", passages: [passage] }} kind="link" about={about}>
        Take back
      </Button>
    </li>
  );
}

function MaskedRow({ secret: { kind, hint, line, session } }: { secret: NonNullable<Comparison["masked"]>[number] }) {
  const about = useId();
  return (
    <li>
      <span class="whole" id={about}>
        <code>{hint}</code> <small>{kind}</small>
      </span>
      {line > 0 && (
        <Button does={{ type: "open-history", goal: { line, session } }} kind="link" about={about}>
          Open in history
        </Button>
      )}
    </li>
  );
}
