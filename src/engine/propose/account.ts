// What a summary keeps of each message, and the same in a sentence or two.
import { prepareStrike } from "../../core/facts/strike.ts";
import { formatTokens, plural } from "../../core/format.ts";
import { fitCalibration } from "../../core/session/breakdown.ts";
import { type Entry, sumTokens } from "../../core/session/message.ts";
import { identifySpeaker } from "../../core/session/speaker.ts";
import type { Item } from "../../core/summary/item.ts";
import type { Proposal } from "./proposal.ts";
import { listChoices } from "./proposal-schema.ts";

export type ItemFate = Pick<Item, "id" | "fate" | "span">;

/** So short a text can be in a summary by chance. */
const DISTINCT = 12;
const OPENING = 60;

/** What the person or the agent said in a message. */
function readWords(entry: Entry): string {
  const speaker = identifySpeaker(entry);
  return (speaker === "user" ? (entry.typed ?? "") : speaker === "agent" ? entry.content : "").trim();
}

/** For a summary that was not rendered here: finds what was said in its text. */
export function findInText(history: readonly Entry[], summary: string): ItemFate[] {
  return history.flatMap((entry): ItemFate[] => {
    const words = readWords(entry);
    if (!words) return [];
    const lead = words.length < DISTINCT ? ": " : "";
    const at = summary.indexOf(lead + words.slice(0, OPENING));
    if (at < 0) return [{ id: entry.id, fate: "pointed" }];
    const whole = summary.indexOf(words, at);
    if (whole >= 0) return [{ id: entry.id, fate: "quoted", span: { start: whole, end: whole + words.length } }];
    return [{ id: entry.id, fate: "shortened", span: { start: at, end: at + OPENING } }];
  });
}

/** A message of which the person has just struck a part out counts as shortened. */
export function listFates({ items, plan, summary, edits }: Proposal): ItemFate[] {
  const { history } = plan.material;
  if (!items) return findInText(history, summary);
  const strike = prepareStrike(edits.struck);
  const struck = new Set(history.filter(({ content }) => strike(content) !== content).map(({ id }) => id));
  return items.map((item) => (item.fate === "quoted" && struck.has(item.id) ? { ...item, fate: "shortened" } : item));
}

export function describeProposal(proposal: Proposal): string {
  const { session, cut, calibration, tokensBefore, material, earlierEdits } = proposal.plan;
  const { kept } = listChoices(proposal.edits, earlierEdits);
  const leaving = session.context.slice(0, cut).filter(({ id }) => !kept.includes(id));
  const { scale } = fitCalibration(session.context, calibration, tokensBefore);
  return describeFates(listFates(proposal), material.history, leaving, scale);
}

/** Only `leaving`, the messages that the summary takes out of the context, count as set aside by it. */
export function describeFates(items: ItemFate[], history: Entry[], leaving: Entry[], scale: number): string {
  const fates = new Map(items.map(({ id, fate }) => [id, fate]));
  const output = sumTokens(leaving.filter(({ role }) => role === "tool"));
  const tools = output
    ? ` ${formatTokens(output * scale)} tokens of tool output are set aside, and can be fetched.`
    : "";
  const tell = (speaker: "user" | "agent", whose: string) => {
    const said = history.filter((entry) => identifySpeaker(entry) === speaker && readWords(entry));
    const counts = Object.entries({ quoted: "kept whole", shortened: "shortened", pointed: "left out" }).flatMap(
      ([fate, words]) => {
        const count = said.filter(({ id }) => (fates.get(id) ?? "pointed") === fate).length;
        return count ? `${count} ${count === 1 ? "is" : "are"} ${words}` : [];
      },
    );
    if (said.every(({ id }) => fates.get(id) === "quoted")) return undefined;
    return `Of ${whose} ${plural(said.length, "message")}, ${counts.join(", ").replace(/, (?!.*, )/, " and ")}.`;
  };
  const [user, agent] = [tell("user", "your"), tell("agent", "the agent's")];
  if (!user && !agent) return `Everything that you and the agent said is kept.${tools}`;
  return `${user ?? "Everything that you said is kept."} ${agent ?? "Everything that the agent said is kept."}${tools}`;
}
