// Finds names and figures by their shape, which is the same in every language.
import { filesIn } from "../../text/paths.ts";
import { blank } from "../../text/spans.ts";
import type { Sentence } from "../prose.ts";
import { NEGATION } from "../vocabulary.ts";
import { type NameClaim, table } from "./claim.ts";
import { NOT_RUN } from "./find-state.ts";

/** Addresses, patterns and placeholders stand for names, and are none. */
const STAND_IN =
  /\w{1,12}:\/\/\S{1,400}|<[\w -]{1,40}>|[\w./-]{0,120}(?:[{…]|\.{3}|(?<!\*)\*(?!\*))[\w./,*{}-]{0,200}/g;
/** The first shape that fits a piece of text takes it. */
const SHAPES = table<NameClaim["kind"]>({
  version: /(?<![\w.])(?:v\d{1,4}(?:\.\d{1,4}){1,3}|\d{1,4}(?:\.\d{1,4}){2,3})(?![\w.]\w)/g,
  hash: /\b(?=[a-f]{0,39}\d)(?=\d{0,39}[a-f])[0-9a-f]{7,40}\b/g,
  issue: /(?<=#|\b(?:PR|[Ii]ssue) )\d{2,7}\b/g,
  identifier:
    /\b(?=\w{6})(?=\w{0,60}(?:[a-z][A-Z][a-z]|[a-z]{2}[A-Z]|[A-Za-z\d]_[A-Za-z]))\w{6,80}\b|(?<![\w-])--[a-z][\w-]{2,40}|\b(?!L\d)[A-Z]{1,6}\d{3,5}\b/g,
});
/** In inline code every word is a name, unless the code is a message, which its author may have reworded. */
const MESSAGE = /(?:\b[a-z]{2,20}:? ){3}[a-z]/i;
/** Code is often sketched, with names made up for its arguments and values, so only what it starts with counts. */
const SKETCH = /(?:[({=]| [|&?]).*(?=`)/;
const CODE_WORD = /(?<![\w-])[A-Za-z]\w{0,60}(?:-\w{1,40}){0,8}/g;
/** A number by itself: no part of a name, a date, a range or a place in a file, and not marked as rough. */
const FIGURE =
  /(?<![\w.,:~≈<>+–−-]|\w\/|[~≈<>約约] ?)\d{1,9}(?:[.,]\d{1,6}){0,3}(?![\d+–]|[.,:-]\d|[kKMxX×]\b|[行万千])(?= ?([a-zA-Z]{3,20})?)/g;
/** What leads up to a figure that its author worked out. */
const RECKONED =
  /\b(?:lines?|about|around|roughly|approx\w{0,7}|nearly|almost)\b[\s\d,.and]{0,40}$|\b(?:over|under|than|some) [\d,.]{0,12}[05]$/i;
/** What leads up to a name that is only proposed. */
const PROPOSED =
  /\b(?:create|add|write|introduce|extract|rename|could|might|would|propos\w{1,4}|suggest\w{0,3}|e\.g|for (?:example|instance)|such as|like)\b/i;
/** Counts up to a dozen are usually the author's own. */
const SMALL = 12;

export function namesClaimed({ text, bare }: Sentence): NameClaim[] {
  const claims: NameClaim[] = [];
  let rest = text.replace(/`[^`]{1,400}`/g, (code) => code.replace(SKETCH, blank)).replace(STAND_IN, blank);
  const take = (kind: NameClaim["kind"], name: string, start: number) => {
    const end = start + name.length;
    claims.push({ type: "name", kind, text: name, start, end });
    rest = rest.slice(0, start) + blank(name) + rest.slice(end);
  };
  for (const file of filesIn(rest)) take("file", file.text, file.start);
  for (const [kind, shape] of SHAPES) for (const match of rest.matchAll(shape)) take(kind, match[0], match.index);
  for (const code of rest.matchAll(/`[^`]{1,400}`/g)) {
    if (MESSAGE.test(code[0])) continue;
    for (const { 0: word, index } of code[0].matchAll(CODE_WORD)) {
      if (word.length > 3 && !/^L\d/.test(word)) take("identifier", word, code.index + index);
    }
  }
  for (const { 0: figure, 1: unit, index } of rest.matchAll(FIGURE)) {
    const isPlain = /^(?:19|20)\d\d$/.test(figure) || (/^\d+$/.test(figure) && Number(figure) <= SMALL);
    const isReckoned =
      RECKONED.test(text.slice(Math.max(0, index - 40), index + figure.length)) ||
      (unit === "lines" && figure.endsWith("0"));
    if (!isPlain && !isReckoned) take("figure", figure, index);
  }
  return claims.filter(({ kind, start }) => {
    const lead =
      bare
        .slice(Math.max(0, start - 80), start)
        .split(/[;:]|, (?:and|but|so|\w{3,12}ing) /)
        .at(-1) ?? "";
    const isNameable = kind === "file" || kind === "identifier";
    const isDenied = NEGATION.test(lead.trimEnd().split(" ").slice(-3).join(" ")) || NOT_RUN.test(bare.slice(start));
    return !isNameable || !(PROPOSED.test(lead) || isDenied);
  });
}
