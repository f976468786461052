// Gemini CLI keeps a project's sessions in `tmp/<project>/chats`. The files themselves name no folder.
import { basename, dirname, join } from "node:path";
import { object } from "../../core/json.ts";
import { shareWhilePending } from "../../core/share.ts";
import { readSettingsText, readSharedSettings } from "../../files/documents.ts";
import { folderFrom } from "../../files/paths.ts";

export const geminiFolder = (): string => join(folderFrom("GEMINI_CLI_HOME"), ".gemini");

/** Inside its sandbox on macOS it may not write to its usual folder, and keeps sessions in this one. */
export const sandboxFolder = (): string => join(folderFrom("GEMINI_CLI_HOME"), ".cache", ".gemini");

export const projectOf = (file: string): string => dirname(dirname(file));

export const cwdOf = shareWhilePending(async (project): Promise<string | undefined> => {
  const marked = (await readSettingsText(join(project, ".project_root"))).trim();
  if (marked) return marked;
  const { projects } = await readSharedSettings(join(dirname(dirname(project)), "projects.json"));
  return Object.entries(object(projects)).find(([, slug]) => slug === basename(project))?.[0];
});
