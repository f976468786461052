// Answers that went round in circles.
import { wordsOf } from "../../text/words.ts";
import { textOf, voiceOf } from "../prose.ts";
import type { Check } from "./check.ts";

const GRAM = 6;
/** In words that have all been said twice before: a run that counts, and one that no honest text has. */
const SHORT_RUN = 12;
const LONG_RUN = 120;

/** Whether much of the text says again what it has said twice already. */
function repeatsItself(text: string): boolean {
  // Numbers are left out, since a loop often counts.
  const words = wordsOf(text.replace(/\d+/g, ""));
  const seen = new Map<string, number>();
  let [run, longest, repeats] = [0, 0, 0];
  for (let index = 0; index + GRAM <= words.length; index++) {
    const gram = words.slice(index, index + GRAM).join(" ");
    const times = seen.get(gram) ?? 0;
    seen.set(gram, times + 1);
    run = times >= 2 ? run + 1 : 0;
    longest = Math.max(longest, run);
    if (run) repeats++;
  }
  return longest >= LONG_RUN || (longest >= SHORT_RUN && repeats >= 0.3 * words.length);
}

export const loop: Check = {
  name: "loop",
  run({ sentences }) {
    const text = textOf(sentences);
    const distinct = [...new Set(sentences.map((sentence) => sentence.text))];
    const isStuck =
      text.replace(/(\S{1,8}?)\1{20,200}/g, "").length < text.length / 2 ||
      (sentences.length - distinct.length >= 3 && distinct.join("\n").length <= 0.6 * text.length) ||
      // The person may well have said the same thing many times, so quotations are left out.
      repeatsItself(voiceOf(sentences));
    const message = "The same words repeat over and over: the model got stuck.";
    return isStuck && { message, advice: "Ask again.", certain: true };
  },
};
