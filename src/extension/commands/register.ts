import { commands, Disposable, Uri, window } from "vscode";
import type { Services } from "../services.ts";
import { openSummary } from "../views/documents.ts";
import { notify, showError } from "../views/messages.ts";
import type { Node } from "../views/sessions-tree.ts";
import { chooseSummarizer } from "./choose-summarizer.ts";
import { connectAgent } from "./connect-agent.ts";
import { addPin, chooseBrief } from "./preferences.ts";
import { searchHistory } from "./search-history.ts";
import { cancelQueued, tellResult } from "./undo.ts";

type Subject = Pick<Node, "file" | "compaction" | "pin">;

/** A command takes a session's path or URI, or a row of the Sessions view. Without one it is about the gauge's. */
type Argument = string | Uri | Subject | undefined;

export function registerCommands(services: Services): Disposable {
  const { log, server, sessions, summarizers, inspector } = services;

  const onSession = (run: (subject: Subject) => unknown) => async (argument: Argument) => {
    const given = argument instanceof Uri ? argument.fsPath : argument;
    const subject = typeof given === "string" ? { file: given } : given;
    const file = subject?.file ?? (await sessions.current());
    if (file) await run({ ...subject, file });
  };

  const handlers: Record<string, (argument: Argument) => unknown> = {
    compact: onSession(({ file }) => inspector.propose(file)),
    editSummary: onSession(async ({ file }) => {
      const view = await inspector.open({ file });
      if (view?.comparison) await openSummary(view.target.file);
    }),
    undo: onSession(async ({ file, compaction }) => {
      await inspector.undo({ file, compaction }, { thenPropose: true });
    }),
    audit: onSession((subject) => audit(services, subject)),
    repair: onSession(({ file }) => inspector.open({ file }, "repair")),
    recall: onSession(({ file }) => searchHistory(server, file)),
    pin: onSession(({ file }) => addPin(server, file, sessions.get(file)?.cwd)),
    unpin: onSession(({ pin }) => pin && server.request("setPin", { pin, isPinned: false })),
    chooseBrief: onSession(({ file }) => chooseBrief(server, file)),
    cancelQueued: onSession(({ file }) => cancelQueued(server, file)),
    applyAgain: onSession(async ({ file }) => tellResult(await server.request("applyAgain", { file }))),
    follow: onSession(({ file }) => sessions.follow(file)),
    pickSession: () => sessions.pick(),
    chooseSummarizer: () => chooseSummarizer(server, summarizers),
    connectAgent: () => connectAgent(server),
    showLog: () => log.show(),
  };
  return Disposable.from(
    ...Object.entries(handlers).map(([name, handle]) =>
      commands.registerCommand(`foldcheck.${name}`, (argument) => Promise.resolve(handle(argument)).catch(showError)),
    ),
  );
}

async function audit({ server, inspector }: Services, { file, compaction }: Subject): Promise<unknown> {
  if (compaction) return inspector.open({ file, compaction });
  const items = (await server.request("details", { file })).compactions.map(
    ({ id, author, verdict, undone }, index, all) => ({
      id,
      label: `${all.length - index}. By ${author}`,
      description: [verdict, undone && "undone"].filter(Boolean).join(", "),
    }),
  );
  if (!items.length) return notify("info", "This session has never been compacted.");
  const picked = items.length > 1 ? await window.showQuickPick(items, { placeHolder: "Which compaction?" }) : items[0];
  return picked && inspector.open({ file, compaction: picked.id });
}
