import { createHash, randomUUID } from "node:crypto";
import { basename, join, relative } from "node:path";
import { object } from "../../core/json.ts";
import { readSettings } from "../../files/documents.ts";
import { foldersIn } from "../../files/paths.ts";
import type { NewSession, SessionStart } from "../new-session.ts";
import { cwdOf, geminiFolder } from "./projects.ts";

/** The project's folder, or else a free one. Gemini CLI adopts a folder whose `.project_root` names the project. */
async function projectFolder(cwd: string): Promise<string> {
  const root = join(geminiFolder(), "tmp");
  const existing = await foldersIn(root);
  const registered = object((await readSettings(join(geminiFolder(), "projects.json"))).projects);
  const folders = [...Object.values(registered).map((slug) => join(root, String(slug))), ...existing];
  for (const folder of folders) {
    const owner = await cwdOf(folder);
    if (owner && !relative(owner, cwd)) return folder;
  }
  const words = basename(cwd)
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["project"];
  for (let number = 0; ; number++) {
    const folder = join(root, [...words, ...(number ? [number] : [])].join("-"));
    if (!folders.includes(folder)) return folder;
  }
}

export async function create({ id, cwd, title, text, timestamp }: SessionStart): Promise<NewSession> {
  const project = await projectFolder(cwd);
  const projectHash = createHash("sha256").update(cwd).digest("hex");
  return {
    file: join(project, "chats", `session-${timestamp.slice(0, 16).replaceAll(":", "-")}-${id.slice(0, 8)}.jsonl`),
    records: [
      { sessionId: id, projectHash, startTime: timestamp, lastUpdated: timestamp, kind: "main", summary: title },
      { id: randomUUID(), timestamp, type: "user", content: [{ text }] },
    ],
    beside: { [join(project, ".project_root")]: cwd },
  };
}
