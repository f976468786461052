// What the person answered through a tool that asks them, whether the agent's own, an extension's or an MCP server's.
import { isObject, type Json, list, object, text, tryParse } from "../core/json.ts";
import type { Entry, ToolCall } from "../core/session/message.ts";
import { argumentsOf } from "./tools/actions.ts";

/** A server's `ask_question` may as well ask a model, so a longer name has to say that a person is asked. */
const ASKS_PERSON =
  /(ask|prompt|request|get)[_-]?(the[_-]?)?(user|human)[_-]?(questions?|input|feedback|choice)?$|^(ask|ask_(followup_)?questions?|questions?|questionnaire|interview)$/i;
/** `get_user` and the like look someone up. */
const LOOKS_UP = /get[_-]?(user|human)([_-]?(questions?|feedback))?$/i;
/** Where such tools put what was chosen or written. A choice can have both a label and a value, which say the same. */
const ANSWER_FIELDS = [
  ["answers", "answer", "responses", "response", "selectedOptions", "selections", "selected", "label", "value", "text"],
  ["customInput", "customText", "comment", "notes"],
];
const LEAD = /^(?:The )?user (?:has )?(?:wrote|selected|answered|chose|responded|provided)[^:\n]*:\s*/i;
const NO_ANSWER =
  /^(?:Error\b|request_user_input |(?:The )?user (?:has )?(?:cancell?ed|dismissed|declined|did not|didn't|skipped|submitted without))/i;

/** In autopilot, Copilot answers for the person. */
const AUTOPILOT = /^The user is (?:not |un)available\b/;

export const asksPerson = (name: string): boolean => ASKS_PERSON.test(name) && !LOOKS_UP.test(name);

function readWords(answer: unknown): string {
  if (Array.isArray(answer)) return answer.map(readWords).filter(Boolean).join(", ");
  if (!isObject(answer)) return typeof answer === "number" || typeof answer === "boolean" ? `${answer}` : text(answer);
  const first = (names: string[]) => names.map((name) => readWords(answer[name])).find(Boolean) ?? [];
  return ANSWER_FIELDS.flatMap(first).join(" ");
}

/** An answer for each question. `undefined` if the value is not a record of answers. */
function readAnswers(record: Json): string[] | undefined {
  const several = record.answers ?? record.responses ?? record.results;
  if (several && typeof several === "object") return Object.values(several).map(readWords);
  if (record.cancelled === true) return [];
  return ANSWER_FIELDS.flat().some((name) => name in record) ? [readWords(record)] : undefined;
}

function answersInProse(content: string): string[] {
  if (NO_ANSWER.test(content)) return [];
  const pairs = [...content.matchAll(/"="(.*?)"(?=, "|\.|$)/gs)].map(([, answer = ""]) => answer);
  return pairs.length ? pairs : [content.replace(LEAD, "").trim()];
}

/** Adds the person's answers to a result, if its call asked them. `detail` is the agent's structured copy of it. */
export function noteAnswers(result: Entry, call: Omit<ToolCall, "id"> | undefined, detail?: unknown): void {
  if (!call || !asksPerson(call.name) || result.isError) return;
  const answers =
    readAnswers(object(detail)) ?? readAnswers(object(tryParse(result.content))) ?? answersInProse(result.content);
  if (!answers.some(Boolean) || answers.every((answer) => AUTOPILOT.test(answer))) return;
  const args = argumentsOf(call.args);
  const asked = Array.isArray(args.questions) ? list(args.questions) : [args];
  const wording = (each: Json) => text(each.question ?? each.prompt ?? each.title ?? each.message);
  result.typed = answers.filter(Boolean).join(" / ");
  result.question = asked.map((each) => text(each) || wording(object(each))).join(" / ") || undefined;
}
