import { fileURLToPath } from "node:url";
import { text } from "../../core/json.ts";
import { readSettings } from "../../files/documents.ts";
import { foldcheckHome } from "../../files/paths.ts";

/** An agent that is started without the person's $FOLDCHECK_HOME still has to meet the editor and the command line. */
export async function useInstalledHome(): Promise<void> {
  const home = text((await readSettings(fileURLToPath(new URL("runtime.json", import.meta.url)))).home);
  if (home && home !== foldcheckHome()) process.env.FOLDCHECK_HOME ||= home;
}
