// Keep and Drop, for one message or for several. Pressing the one that is in force leaves them to the budget again.
import type { EditsView } from "../protocol/view.ts";
import { send } from "./bridge.ts";

/** Whether each chosen message is kept, as against dropped. Absent where nothing can be chosen. */
export type Choices = ReadonlyMap<string, boolean> | undefined;

export const mapChoices = (edits: EditsView | undefined): Choices =>
  edits && new Map(edits.choices.map(({ entryId, isKept }) => [entryId, isKept]));

const BUTTONS = [
  { type: "keep", name: "Keep", title: "Quote it whole, in later compactions too, until you let it go" },
  { type: "drop", name: "Drop", title: "Only point at it. The agent can still fetch it" },
] as const;

interface Props {
  choices: Choices;
  keep: string[];
  drop?: string[];
  /** The id of the element that says what it acts on. */
  about?: string;
}

export function KeepDrop({ choices, keep, drop = keep, about }: Props) {
  if (!choices || !drop.length) return null;
  return (
    <span class="choice">
      {BUTTONS.map(({ type, name, title }) => {
        const ids = type === "keep" ? keep : drop;
        const isPressed = ids.every((id) => choices.get(id) === (type === "keep"));
        const press = () => send({ type: isPressed ? "release" : type, ids });
        return (
          <button
            key={type}
            type="button"
            class={type}
            title={title}
            aria-pressed={isPressed}
            aria-describedby={about}
            onClick={press}
          >
            {name}
          </button>
        );
      })}
    </span>
  );
}
