// Instructions that the person did not type but put in force: skills, commands' bodies, goals, and the ticket or
// document that a request such as "fix issue 412" or "follow PLAN.md" pointed at.
import type { Activity } from "../activity/activity.ts";
import { commandOf, hasSucceeded, type Step } from "../activity/steps.ts";
import { groupBy } from "../lists.ts";
import { neutralise, quoteLine, readsAsWriting } from "../record/quote.ts";
import { type Entry, isPrompt } from "../session/message.ts";
import { isWrapped } from "../session/wrapper.ts";
import { makeReadable, splitLineNumbers } from "../text/output.ts";
import { baseName } from "../text/paths.ts";
import { wordsOf } from "../text/words.ts";
import type { Fact } from "./fact.ts";
import { makeFact, sourceOf } from "./make.ts";

/** An agent fetches what a request points at before it starts on the work. */
const FIRST_STEPS = 12;
const MOST_FOR_A_REQUEST = 2;
/** A shorter text is an error or a stub, and a longer one is reference material, of which only parts are needed. */
const SHORTEST = 400;
const LONGEST = 24_000;
/** A number, a path, an address or a ticket's key. */
const REFERENCE = /(?<![\w.-])(?:\w+(?:(?:[./-]|:\/\/)\w+){1,20}|\d{2,}|(?<=#|issue |view )\d)/g;
const DOCUMENT = /^https?:|\.(?:mdx?|txt|rst|adoc)$/;

/** Oldest first. Instructions that were loaded again under the same name are there once, as they were last loaded. */
export function findInstructions(history: readonly Entry[], activity: Activity, carried: Fact[]): Fact[] {
  const byName = new Map(carried.map((fact) => [fact.name ?? fact.id, fact]));
  const specifications = findSpecifications(history, activity);
  const lapsed = findLapsed(history);
  // An agent that has resumed one of our folds never saw what that fold set aside, so it cannot put it back.
  const lastFold = history.findLastIndex(({ isSummary, content }) => isSummary && isWrapped(content));
  const hidden = new Set(history.slice(0, Math.max(0, lastFold)));
  let turn = 0;
  for (const entry of history) {
    if (isPrompt(entry)) turn++;
    const loaded = { name: entry.name, text: entry.body ?? entry.content };
    const { name, text = "" } = entry.kind === "instructions" ? loaded : (specifications.get(entry) ?? {});
    // A goal that the person typed is in the conversation.
    if (!text.trim() || lapsed.has(entry) || text.trim() === entry.typed?.trim()) continue;
    const fact = makeFact("instructions", neutralise(text.trim()), {
      name: name && quoteLine(name, 160),
      isRestored: entry.isRestored && !hidden.has(entry),
      source: sourceOf(entry, Math.max(1, turn)),
    });
    byName.delete(fact.name ?? fact.id);
    byName.set(fact.name ?? fact.id, fact);
  }
  // A plan that was approved as it stands is in the conversation.
  const approved = new Set(
    history.flatMap(({ approvedPlan }) => (approvedPlan ? neutralise(approvedPlan.trim()) : [])),
  );
  return [...byName.values()].filter(({ text }) => !approved.has(text));
}

/** What the agent's own compaction took away for good, in an earlier turn, is no longer in force. It is only pointed at. */
function findLapsed(history: readonly Entry[]): Set<Entry> {
  const lastPrompt = history.findLastIndex(isPrompt);
  const compacted = history.findLastIndex(
    ({ isSummary, isUndone, content }, index) => isSummary && !isUndone && !isWrapped(content) && index < lastPrompt,
  );
  const earlier = history.slice(0, Math.max(0, compacted));
  return new Set(earlier.filter(({ kind, isRestored }) => kind === "instructions" && !isRestored));
}

/** The documents of the first request, and of the newest one that pointed at any, by the results that hold them. */
function findSpecifications(history: readonly Entry[], activity: Activity) {
  const changed = new Set(activity.files().map(({ path }) => baseName(path)));
  const prompts = history.filter(isPrompt);
  const promptBefore = new Map<Entry, Entry | undefined>();
  let current: Entry | undefined;
  for (const entry of history) {
    if (isPrompt(entry)) current = entry;
    promptBefore.set(entry, current);
  }
  const stepsAfter = groupBy(activity.steps(), ({ entry }) => promptBefore.get(entry));

  function fetchedFor(prompt: Entry): [Entry, { name: string; text: string }][] {
    // An attached file is named in the client's part of the message.
    const references = `${prompt.typed?.slice(0, 600)} ${prompt.content.slice(0, 600)}`.match(REFERENCE) ?? [];
    const words = new Set(wordsOf(prompt.typed?.slice(0, 600) ?? ""));
    const found = (stepsAfter.get(prompt) ?? []).slice(0, FIRST_STEPS).flatMap((step) => {
      const name = findTarget(step);
      const named: string[] = name.match(REFERENCE) ?? [];
      const isMeant = (reference: string) => named.some((each) => each === reference || endsAs(each, reference));
      // "The spec" is SPEC.md.
      const isCalled = (each: string) =>
        DOCUMENT.test(each) &&
        words.has(
          baseName(each)
            .replace(/\.\w+$/, "")
            .toLowerCase(),
        );
      if (!step.result || !hasSucceeded(step) || !(references.some(isMeant) || named.some(isCalled))) return [];
      // A document that the agent went on to change is a part of the work, and its old text is outdated.
      if (named.some((each) => changed.has(baseName(each)))) return [];
      const output = makeReadable(step.result.output.slice(0, 2 * LONGEST));
      const text = step.action.kind === "read" ? splitLineNumbers(output).text : output;
      const isDocument = text.length >= SHORTEST && text.length <= LONGEST && readsAsWriting(text);
      return isDocument ? { entry: step.result.entry, name, text } : [];
    });
    return found.slice(0, MOST_FOR_A_REQUEST).map(({ entry, ...document }) => [entry, document]);
  }

  const newest = prompts.findLast((prompt) => fetchedFor(prompt).length);
  return new Map([prompts[0], newest].flatMap((prompt) => (prompt ? fetchedFor(prompt) : [])));
}

const endsAs = (one: string, other: string): boolean => one.endsWith(`/${other}`) || other.endsWith(`/${one}`);

/** What a call fetches, if that can be a document. Code can be read again. */
function findTarget(step: Step): string {
  const { action, call } = step;
  if (action.kind === "read") return action.paths.find((path) => DOCUMENT.test(path)) ?? "";
  if (action.kind === "other") return `${call.name} ${JSON.stringify(call.args ?? "")}`.slice(0, 300);
  const command = commandOf(step);
  const fetches =
    /(?<!\b(?:git|release|run|repo) )\b(?:show|view|curl)\b|\bapi \S*\/issues\/|\b(?:cat|sed|head|nl|type|Get-Content) .*\.(?:mdx?|txt|rst|adoc)\b/;
  return command.length <= 400 && fetches.test(command) ? command : "";
}
