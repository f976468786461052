import * as v from "valibot";
import { InputError } from "../../core/errors.ts";
import { BRIEFS } from "../../core/summarize/briefs.ts";
import { expandHome } from "../../files/paths.ts";
import { readUtf8 } from "../../files/read-text.ts";
import { Store } from "../../files/store.ts";

/** The brief that the person chose for one session: a name or a file. */
const sessionBriefs = new Store("briefs", v.object({ file: v.string(), brief: v.string() }));

export async function briefText(nameOrFile: string): Promise<string> {
  if (nameOrFile === "coding" || nameOrFile === "conversation") return BRIEFS[nameOrFile];
  const text = await readUtf8(expandHome(nameOrFile)).catch((error) => {
    if (error instanceof InputError) throw error;
    return "";
  });
  if (text.trim()) return text;
  throw new InputError(`The brief "${nameOrFile}" is not coding, conversation or a readable file with text in it.`);
}

export async function readSessionBrief(file: string, usual = "coding"): Promise<string> {
  return briefText((await sessionBriefs.get(file))?.brief ?? usual);
}

/** With `null` the usual brief applies again. */
export async function setSessionBrief(file: string, brief: string | null): Promise<void> {
  if (brief) await briefText(brief);
  await (brief ? sessionBriefs.put(file, { file, brief }) : sessionBriefs.remove(file));
}
