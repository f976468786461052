// Decides what gets the room that the must-keep facts leave. What is put first here gives way last.
import { carriedBy } from "../facts/carried.ts";
import { conversationOf } from "../facts/conversation.ts";
import type { Fact, FoldedHistory } from "../facts/fact.ts";
import { activityOf } from "../facts/work.ts";
import { writeLabel } from "../record/labels.ts";
import { clipSections, neutralise, readsAsWriting } from "../record/quote.ts";
import { bullet } from "../record/sections.ts";
import { addExcerpts, putExcerpts } from "./excerpts.ts";
import { factBullet } from "./fact-bullet.ts";
import { putBlocks, putFocused, putMostOf, putReply } from "./replies.ts";
import type { Sheet } from "./sheet.ts";
import type { Slots } from "./slots.ts";
import { stateBullets } from "./state.ts";
import { tellSteps } from "./step-lines.ts";

/** What a message takes besides its text: a label, fences, and the mark of a gap after it. */
const FRAME = 50;
/** When not all that was said fits, the shares of the room that these may take. */
const SHARES = { state: 0.4, earlier: 0.5, last: 0.5, focus: 0.6, excerpts: 0.15, newest: 0.25, pastes: 0.3 };

/** However long the conversation is, tool traffic may take this share of `filled`, if there is room. */
const LEAST_TRAFFIC = 0.25;

interface Filling {
  material: FoldedHistory;
  facts: readonly Fact[];
  focus?: string;
  /** The size in characters up to which tool traffic is added. */
  filled: number;
}

export function fillSheet(slots: Slots, { material, facts, focus, filled }: Filling): void {
  const { sheet, replies, prompts } = slots;
  const share = (name: keyof typeof SHARES, fill: () => void) => sheet.within(SHARES[name] * sheet.room, fill);
  const excerpts = addExcerpts(sheet, material.history, activityOf(material));
  const earlier = earlierWriter(sheet, carriedBy(material).account);
  const newestFirst = replies.toReversed();

  share("state", () => putState(sheet, material, facts));
  // What the state has left of its reserve goes to the person's words before any reply gets it.
  const missing = prompts.filter(({ fact, slot }) => !slot.bullet && slots.mustKeep.has(fact));
  for (const { fact, slot } of missing.reverse())
    if (fact.text.length < sheet.room) sheet.put(slot, factBullet({ ...fact, question: undefined }));
  share("earlier", earlier);
  const written = prompts.filter(({ fact }) => !fact.whole || readsAsWriting(fact.whole));
  const unsaid = [...replies, ...written].reduce(
    (sum, { said, slot }) => sum + Math.max(0, said.text.length - slot.bullet.length + (slot.bullet ? 0 : FRAME)),
    0,
  );
  if (unsaid > sheet.room) {
    const answered = new Set(prompts.map(({ said }) => said.answers));
    if (focus) share("focus", () => putFocused(sheet, replies, focus));
    for (const reply of newestFirst.slice(0, 1))
      if (!putReply(sheet, reply)) share("last", () => putMostOf(sheet, reply));
    for (const reply of newestFirst) if (answered.has(reply.said)) putReply(sheet, reply);
    dropRepeatedQuestions(slots);
    share("excerpts", () => putExcerpts(sheet, excerpts));
    share("newest", () => newestFirst.every((reply) => putReply(sheet, reply)));
    share("pastes", () => putPrompts(sheet, written));
    putBlocks(sheet, replies);
  }
  for (const reply of newestFirst) putReply(sheet, reply);
  putPrompts(sheet, written);
  dropRepeatedQuestions(slots);
  earlier();
  // A pasted log is tool output in all but its author, so only a short one is given in full.
  sheet.within(filled / 8, () => putPrompts(sheet, prompts));
  sheet.within(Math.max(filled - sheet.used, LEAST_TRAFFIC * filled), () => {
    sheet.within(sheet.room / 2, () => putExcerpts(sheet, excerpts));
    putStepLines(slots);
    putExcerpts(sheet, excerpts);
  });
}

function putState(sheet: Sheet, material: FoldedHistory, facts: readonly Fact[]): void {
  const state = stateBullets(activityOf(material), conversationOf(material));
  for (const line of state) sheet.put(sheet.add("state"), line);
  for (const fact of facts.filter(({ kind }) => kind === "failure")) {
    if (!state.some((line) => line.includes(fact.text))) sheet.put(sheet.add("failure"), factBullet(fact));
  }
}

/** Adds the messages that were repeated later, older plans, and the middles of long texts. */
function putPrompts(sheet: Sheet, prompts: Slots["prompts"]): void {
  for (const { fact, slot } of prompts.toReversed()) {
    if (!slot.bullet && fact.text.length < sheet.room) sheet.put(slot, factBullet(fact));
    if (fact.whole && fact.whole.length - slot.bullet.length < sheet.room)
      sheet.put(slot, factBullet({ ...fact, text: neutralise(fact.whole) }));
  }
}

/** A short answer repeats its question only if the reply that asked it is not there whole. */
function dropRepeatedQuestions({ sheet, prompts, replies }: Slots): void {
  const whole = new Set(replies.flatMap(({ said, isWhole }) => (isWhole ? said : [])));
  for (const { said, fact, slot } of prompts) {
    if (fact.question && said.answers && whole.has(said.answers))
      sheet.put(slot, factBullet({ ...fact, question: undefined }));
  }
}

function putStepLines({ sheet, runs }: Slots): void {
  runs.toReversed().every(({ slot, steps, told }) => {
    const label = writeLabel({ speaker: "tools", line: slot.line });
    return sheet.put(slot, bullet(label, told ? neutralise(told) : tellSteps(steps)));
  });
}

const SMALLEST_ACCOUNT = 200;

/** Gives a function that writes as much of an earlier summary's prose as the room then allows. */
function earlierWriter(sheet: Sheet, account: string): () => void {
  const slot = sheet.add("earlier");
  return () => {
    const room = sheet.room + slot.bullet.length - (slot.bullet ? 1 : 3) * FRAME;
    if (!account || room < Math.min(SMALLEST_ACCOUNT, account.length)) return;
    // Its listings are in the files; what it says of the person is nowhere else.
    const text = account.length > room ? account.replace(/^ *```\w*\n[\s\S]*?^ *```\n/gm, "") : account;
    const written = bullet("", clipSections(text, room));
    if (written.length > slot.bullet.length) sheet.put(slot, written);
  };
}
