// Which session each continued session came from, so that its agent may read that one too.
import * as v from "valibot";
import { Store } from "../../files/store.ts";

/** Under the new session's address. */
export const continuations = new Store("continuations", v.object({ file: v.string(), source: v.string() }));

/** The session's source, then that one's, and so on. */
export async function readSources(file: string): Promise<string[]> {
  const chain = [file];
  for (const each of chain) {
    const source = (await continuations.get(each))?.source;
    if (source && !chain.includes(source)) chain.push(source);
  }
  return chain.slice(1);
}
