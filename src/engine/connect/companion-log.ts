import { appendFile, rename, stat } from "node:fs/promises";
import { explain } from "../../core/explain-error.ts";
import { foldcheckHome } from "../../files/paths.ts";
import { makePrivateFolder } from "../../files/store.ts";

const MAX_BYTES = 256 * 2 ** 10;

/** The terminal belongs to the agent, so errors go to a file. Never throws. */
export async function logError(agent: string, error: unknown): Promise<undefined> {
  const file = foldcheckHome("companions.log");
  try {
    await makePrivateFolder(foldcheckHome());
    await appendFile(file, `${new Date().toISOString()} ${agent}: ${explain(error)}\n`, { mode: 0o600 });
    if ((await stat(file)).size > MAX_BYTES) await rename(file, `${file}.old`);
  } catch {
    // There is nowhere left to report it.
  }
  return undefined;
}
