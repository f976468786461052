// Finds what a clause says was changed.
import { filesIn } from "../../text/paths.ts";
import type { Sentence } from "../prose.ts";
import { NEGATION, pattern } from "../vocabulary.ts";
import type { ChangeClaim } from "./claim.ts";
import type { Clause } from "./statements.ts";

const CHANGED =
  "(?:created|added|wrote|written|edited|updated|modified|changed|deleted|rewrote|rewritten|patched|fixed)";
/** What follows is mentioned along with a change, and need not be part of it. */
const ASIDE = / (?:from|like|as|that|which|to [a-z]{1,20} )/;
const CHANGES_NEXT = pattern`(?<!\b(?:the|an?|be|is|are) )\b${CHANGED}(?: (?:the|an?|new|file|both))*[\s\`*:]{1,5}$`;
const CHANGES_IN = pattern`(?:^\W{0,4}|\b(?:agent|assistant|I|also|was|were|been) )${CHANGED}\b(?:(?!${ASIDE.source}).){0,60} (?:in|to)[\s\`*]{1,4}$`;
const WAS_CHANGED = pattern`^[\`*]{0,3}(?: and \S{1,120})?(?: (?:was|were|ha(?:s|ve) been|is now) |:[*]{0,2} | [(—–-] ?)(?:\w{1,10} )?${CHANGED}\b`;
const CHANGED_FILES = pattern`\b(?:files ${CHANGED}|${CHANGED} files)\W{0,4}$`;

export function changesIn({ text, bare }: Clause, { line }: Sentence): ChangeClaim[] {
  if (/\b(?:user|they|you|PR|commit|upstream)\b/i.test(bare)) return [];
  const files = filesIn(text).filter(({ text: path, start, end }) => {
    const before = text.slice(Math.max(0, start - 100), start);
    const isListed =
      CHANGED_FILES.test(line.section) && /^[\W\d]{2,8}$/.test(line.text.slice(0, line.text.indexOf(path)));
    if (NEGATION.test(bare.slice(0, end + 16))) return false;
    return isListed || CHANGES_NEXT.test(before) || CHANGES_IN.test(before) || WAS_CHANGED.test(text.slice(end));
  });
  return files.map((file) => ({ type: "change", path: file.text }));
}
