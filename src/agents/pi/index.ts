import { basename, dirname, join, resolve } from "node:path";
import { text } from "../../core/json.ts";
import { withoutBlocks } from "../../core/session/wrapper.ts";
import { expandHome, foldersIn } from "../../files/paths.ts";
import { hasLikelyWriter } from "../../files/processes.ts";
import type { Agent, Scope } from "../agent.ts";
import { sessionsByCwd } from "../discovery.ts";
import { agentFolder } from "./home.ts";
import { limits, settingsFor } from "./limits.ts";
import { read } from "./read.ts";
import { isHeader } from "./recognise.ts";

/** The folders that the person has chosen for a workspace's sessions. The last one counts. */
async function ownFolders(workspace: string): Promise<string[]> {
  const chosen = (await settingsFor(workspace)).map(({ sessionDir }) => text(sessionDir));
  return [...chosen, process.env.PI_CODING_AGENT_SESSION_DIR].flatMap((folder) =>
    folder ? resolve(workspace, expandHome(folder)) : [],
  );
}

async function folders({ workspaces }: Scope): Promise<string[]> {
  const root = join(agentFolder(), "sessions");
  return [root, ...(await foldersIn(root)), ...(await Promise.all(workspaces.map(ownFolders))).flat()];
}

/** Pi records its folder only once. After a rename, it finds the sessions that were moved under the new name. */
async function workspaceNamedBy(file: string, { workspaces }: Scope): Promise<string | undefined> {
  const nameOf = (workspace: string) => `--${workspace.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}--`;
  return workspaces.find((workspace) => nameOf(workspace) === basename(dirname(file)));
}

function unwrap(summary: string): string {
  return withoutBlocks(summary, ["read-files", "modified-files"])
    .replace(/^The conversation history before this point was compacted[^\n]*$/m, "")
    .replace(/^No prior history\.$/m, "")
    .replace(/^(---\n\n?)?\*\*Turn Context \(split turn\):\*\*$/m, "");
}

export const pi: Agent = {
  id: "pi",
  name: "Pi",
  usualPrefix: 2500,
  folders,
  sessionsAt: sessionsByCwd((record) => (isHeader(record) ? text(record.cwd) : null), workspaceNamedBy),
  naming: { marker: "session_info", pick: ({ type, name }) => (type === "session_info" ? text(name) : undefined) },
  recognises: ({ records }) => records.slice(0, 2).some(isHeader),
  read,
  connector: async () => (await import("./connect.ts")).connector,
  limits,
  live: async ({ file, cwd }) => (!!cwd && (await hasLikelyWriter(file, cwd, /^pi(-rpc)?$/))) || null,
  create: async (start) =>
    (await import("./create.ts")).create(join(agentFolder(), "sessions"), (await ownFolders(start.cwd)).at(-1), start),
  resume: ({ file }) => ["pi", "--session", file],
  unwrap,
};
