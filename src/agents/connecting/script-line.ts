// A script with one line of ours, in a folder from which an agent runs every hook or loads every plug-in.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError } from "../../core/errors.ts";
import type { Installation, Registration } from "../connector.ts";
import { AgentFile, namesInstalledCopy } from "./agent-file.ts";

interface Script {
  file: string;
  /** What the file is, as in "adds the hook script". */
  kind: string;
  /** What comes before our line in a new file. */
  opening?: string;
  line: string;
  /** Takes the place of our line after one of the person's, which may have opened a block that must not be empty. */
  placeholder?: string;
  /** Matches our whole line, under whichever $FOLDCHECK_HOME. */
  pattern: RegExp;
}

export function scriptLine(
  { file, kind, opening = "", line, placeholder = "", pattern }: Script,
  { folder }: Installation,
): Registration {
  const removeOurLines = (source: string): string => {
    const lines = source.split(/(?<=\n)/);
    const isOurs = (each: string) => pattern.test(each.trimEnd()) && namesInstalledCopy(each);
    const firstOwn = lines.findIndex((each) => !isOurs(each) && each !== opening);
    const replace = (at: number) => (firstOwn >= 0 && firstOwn < at ? placeholder : "");
    const rest = lines.map((each, at) => (isOurs(each) ? replace(at) : each)).join("");
    if (!namesInstalledCopy(rest)) return rest;
    throw new InputError(`Foldcheck's line in ${file} has been changed. Remove it yourself, then try again.`);
  };
  return {
    change: `adds the ${kind} ${file}`,
    isPresent: async () => (await AgentFile.read(file, folder)).text.includes(line),
    async add() {
      const script = await AgentFile.read(file, folder);
      const rest = removeOurLines(script.text);
      if (rest && rest !== opening) throw new InputError(`${file} is not Foldcheck's file. Move it away first.`);
      await script.extend(`${opening}${line}\n`);
    },
    async remove() {
      const script = await AgentFile.read(file, folder);
      if (!namesInstalledCopy(script.text)) return false;
      const rest = removeOurLines(script.text);
      await (rest === opening ? script.delete(rest) : script.replace(rest));
      return true;
    },
  };
}

/** For an agent that loads each JavaScript file of a folder. A link to a file would need a privilege on Windows. */
export function pluginFile(plugins: string, installation: Installation): Registration {
  const url = pathToFileURL(join(installation.folder, "plugin.mjs")).href;
  const line = `export { plugin as default } from ${JSON.stringify(url)};`;
  const pattern = /^export \{ plugin as default \} from "[^"]*";$/;
  return scriptLine({ file: join(plugins, "foldcheck.js"), kind: "plug-in", line, pattern }, installation);
}
