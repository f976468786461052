// Lays out a sheet with a slot for every message, run of steps and fact, in the order in which they are written.
import type { Step } from "../activity/steps.ts";
import { conversationOf, type Said } from "../facts/conversation.ts";
import type { Fact, FoldedHistory } from "../facts/fact.ts";
import { activityOf } from "../facts/work.ts";
import type { Entry } from "../session/message.ts";
import { sectionOf } from "./fact-bullet.ts";
import type { FactSlots } from "./must-keep.ts";
import type { Reply } from "./replies.ts";
import type { Sheet, Slot } from "./sheet.ts";
import { lineOf } from "./step-lines.ts";

export interface StepRun {
  slot: Slot;
  steps: Step[];
  /** The line as an earlier summary told it. */
  told?: string;
}

export interface Slots {
  sheet: Sheet;
  mustKeep: FactSlots;
  /** Each message of the person, repeated ones too, and each plan. */
  prompts: { said: Said; fact: Fact; slot: Slot }[];
  replies: Reply[];
  runs: StepRun[];
}

/** A longer run of steps goes on in a new line. */
const LONGEST_RUN = 10;

export function layOutSlots(material: FoldedHistory, mustKeep: readonly Fact[], sheet: Sheet): Slots {
  const slots: Slots = { sheet, mustKeep: new Map(), prompts: [], replies: [], runs: [] };
  const wanted = new Set(mustKeep);
  let run: StepRun | undefined;

  const addSaid = (said: Said) => {
    const { fact } = said;
    const slot = sheet.add("conversation", said.line);
    if (fact) slots.prompts.push({ said, fact, slot });
    else if (said.speaker === "agent") slots.replies.push({ said, slot });
    else slots.runs.push({ slot, steps: [], told: said.text });
    if (fact && wanted.has(fact)) slots.mustKeep.set(fact, slot);
    run = undefined;
  };
  const addStep = (step: Step) => {
    if (!run || run.steps.length === LONGEST_RUN) {
      run = { slot: sheet.add("conversation", lineOf(step)), steps: [] };
      slots.runs.push(run);
    }
    run.steps.push(step);
  };

  const conversation = conversationOf(material);
  for (const said of conversation) if (said.entry.isSummary) addSaid(said);
  const takeSaid = taker(
    conversation.filter(({ entry }) => !entry.isSummary),
    addSaid,
  );
  const takeSteps = taker(activityOf(material).steps(), addStep);
  for (const entry of material.history) {
    takeSaid(entry);
    takeSteps(entry);
  }
  for (const fact of mustKeep)
    if (sectionOf(fact) !== "conversation") slots.mustKeep.set(fact, sheet.add(sectionOf(fact)));
  return slots;
}

/** For a list in the order of the history: hands over the next items, as long as they come from the given entry. */
function taker<T extends { entry: Entry }>(items: readonly T[], take: (item: T) => void): (entry: Entry) => void {
  let next = 0;
  return (entry) => {
    for (let item = items[next]; item?.entry === entry; item = items[++next]) take(item);
  };
}
