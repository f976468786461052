import { filesIn, segmentsOf } from "../../text/paths.ts";
import { NEGATION } from "../vocabulary.ts";
import { type Check, MAX_CLAIMS, type Problem } from "./check.ts";
import { isUnderPlans, isUnreal, isWish } from "./claims.ts";
import { dropOf } from "./drop.ts";

export const DONE =
  /\b(?:created|added|wrote|written|edited|updated|modified|changed|moved|deleted|removed|renamed|extracted|rewrote|patched)\b/i;

export const inventedFile: Check = {
  name: "invented-file",
  run(draft, evidence) {
    if (evidence.partial) return undefined;
    const holds = evidence.finder();
    const named = draft.sentences.flatMap((sentence) => filesIn(sentence.text).map((file) => ({ sentence, file })));
    const unknown = named.filter(
      ({ file }) => !/[*{}]|^\W*\/\/|\.(?:com|org|io|dev|net)\//.test(file.text) && !evidence.discusses(file.text),
    );
    return unknown.slice(0, MAX_CLAIMS).flatMap(({ sentence, file }): Problem[] => {
      const before = sentence.bare.slice(Math.max(0, file.start - 120), file.start);
      const after = sentence.bare.slice(file.end, file.end + 60).split(/[,;]/)[0] ?? "";
      const isDone =
        DONE.test(before) &&
        !/\b(?:be|being|not|never) \w+ed\b/.test(before) &&
        !isWish(before.slice(before.search(DONE)));
      const isDenied = NEGATION.test(`${before.split(/[,;、]/).at(-1)} ${after}`);
      if (
        !isDone &&
        (isDenied || isUnreal(sentence, file.start) || isWish(after) || (isUnderPlans(sentence) && !DONE.test(after)))
      )
        return [];
      // The folders may be spelt otherwise in the history, as after `cd`, so each part is looked for alone.
      if (segmentsOf(file.text).slice(-2).every(holds)) return [];
      const span = { start: sentence.start + file.start, end: sentence.start + file.end };
      return [
        {
          message: `The history never mentions ${file.text}. Correct the name or remove the claim.`,
          span,
          drop: dropOf(sentence, draft),
        },
      ];
    });
  },
};
