import { commands, Disposable, Uri } from "vscode";
import type { Services } from "../services.ts";
import { openSummary } from "../views/documents.ts";
import { showError } from "../views/messages.ts";
import type { Node } from "../views/session-nodes.ts";
import type { SessionsTree } from "../views/sessions-tree.ts";
import { addPin } from "./add-pin.ts";
import { audit, repair } from "./audit.ts";
import { chooseBrief } from "./choose-brief.ts";
import { chooseSummarizer } from "./choose-summarizer.ts";
import { cleanUp } from "./clean.ts";
import { connectAgent } from "./connect-agent.ts";
import { continueIn } from "./continue-in.ts";
import { showDoctor } from "./doctor.ts";
import { currentSession, pickSession } from "./pick-session.ts";
import { cancelQueued } from "./queued.ts";
import { searchHistory } from "./search-history.ts";
import { setWindow } from "./set-window.ts";
import { tellResult } from "./undo.ts";

type Subject = Pick<Node, "file" | "compaction" | "pin"> & { line?: number };

/** A command takes a session's path or URI, or a row of the Sessions view. Without one it is about the gauge's. */
type Argument = string | Uri | Subject | undefined;

function readSubject(argument: Argument): Partial<Subject> {
  if (argument instanceof Uri) return { file: argument.fsPath };
  if (typeof argument === "string") return { file: argument };
  return argument ?? {};
}

export function registerCommands(services: Services, tree: SessionsTree): Disposable {
  const { log, server, sessions, summarizers, inspector, history } = services;

  const onSession = (run: (subject: Subject) => unknown) => async (argument: Argument) => {
    const subject = readSubject(argument);
    const file = subject.file || (await currentSession(services));
    if (file) await run({ ...subject, file });
  };

  const handlers: Record<string, (argument: Argument) => unknown> = {
    compact: onSession(({ file }) => inspector.propose(file)),
    context: onSession(({ file }) => inspector.showContext(file)),
    editSummary: onSession(async ({ file }) => {
      const view = await inspector.open({ file });
      if (view?.comparison) await openSummary(view.target.file);
    }),
    undo: onSession(async ({ file, compaction }) => {
      await inspector.undo({ file, compaction }, { thenPropose: true });
    }),
    audit: onSession((subject) => audit(services, subject)),
    repair: onSession(({ file }) => repair(services, file)),
    continue: onSession(({ file }) => continueIn(services, file)),
    openHistory: onSession(({ file, line }) => history.open(file, line ? { line } : undefined)),
    // The button in the view's title is given the row that has the focus, which is not what it is about.
    recall: (argument) =>
      searchHistory(
        services,
        typeof argument === "string" || argument instanceof Uri ? readSubject(argument).file : undefined,
      ),
    recallInSession: onSession(({ file }) => searchHistory(services, file)),
    async pin(argument) {
      if (!sessions.followed) await server.scanned;
      await addPin(server, readSubject(argument).file || sessions.followed?.file);
    },
    unpin: (row) =>
      typeof row === "object" && "pin" in row && row.pin && server.request("setPin", { pin: row.pin, isPinned: false }),
    chooseBrief: onSession(({ file }) => chooseBrief(server, file)),
    cancelQueued: onSession(({ file }) => cancelQueued(server, file)),
    applyAgain: onSession(async ({ file }) => tellResult(file, await server.request("applyAgain", { file }))),
    follow: onSession(({ file }) => sessions.follow(file)),
    pickSession: () => pickSession(services),
    filterSessions: () => tree.askForFilter(),
    showMoreSessions: () => tree.showMore(),
    chooseSummarizer: () => chooseSummarizer(server, summarizers),
    connectAgent: () => connectAgent(server),
    setWindow,
    clean: () => cleanUp(server),
    doctor: () => showDoctor(services),
    restartServer: () => server.restart(),
    showLog: () => log.show(),
  };
  return Disposable.from(
    ...Object.entries(handlers).map(([name, handle]) =>
      commands.registerCommand(`foldcheck.${name}`, (argument) => Promise.resolve(handle(argument)).catch(showError)),
    ),
  );
}
