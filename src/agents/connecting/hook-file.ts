// A file of ours in a folder from which an agent runs every hook.
import { rm } from "node:fs/promises";
import { InputError } from "../../core/errors.ts";
import { writeAtomically } from "../../files/atomic.ts";
import type { Installation, Registration } from "../connector.ts";
import { namesLauncher, type SettingsEntry, settingsEntry } from "./settings-entry.ts";

export function hookFile(file: string, content: string, installation: Installation): Registration {
  const entry: SettingsEntry = {
    file,
    change: `adds the hook file ${file}`,
    find: (source) => (source === content ? "ours" : namesLauncher(source) ? "other" : undefined),
    async add(source) {
      if (source) throw new InputError(`${file} is not Foldcheck's file. Move it away first.`);
      await writeAtomically(file, content);
    },
    remove: () => rm(file),
  };
  return settingsEntry(entry, installation);
}
