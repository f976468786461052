// Makes this window the companion of its Copilot chats.

import { mkdir, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { commands, Disposable, type ExtensionContext, env, UIKind } from "vscode";
import { messageOf } from "../../core/errors.ts";
import { COPILOT_CHAT } from "../../protocol/copilot.ts";
import type { Services } from "../services.ts";
import { notify, showError } from "../views/messages.ts";
import { exportChat } from "./chat-commands.ts";
import { chatJobTaker } from "./chat-jobs.ts";
import { registerHistoryTools } from "./history-tools.ts";
import { registerSummaryModel } from "./summary-model.ts";

/** A second process that uses a workspace's storage gets a folder with a number at its end. The chats stay in the first. */
const findChatFolder = ({ storageUri }: ExtensionContext): string | undefined =>
  storageUri && join(dirname(storageUri.fsPath).replace(/-\d$/, ""), "chatSessions");

function whyNoFile(context: ExtensionContext): string {
  if (env.remoteName && env.uiKind === UIKind.Desktop) {
    return "In a remote window VS Code keeps its chats on your own computer, where Foldcheck cannot reach them.";
  }
  return context.storageUri
    ? "VS Code has not saved this chat yet. It does so about once a minute."
    : "Foldcheck follows Copilot's chats only in a window with a folder.";
}

/** An export is up to date, and is the only way to a chat whose file is out of reach. */
async function inspectExport({ storageUri, globalStorageUri }: ExtensionContext): Promise<void> {
  const file = join((storageUri ?? globalStorageUri).fsPath, "copilot-chat-export.json");
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await rm(file, { force: true });
  await exportChat(file);
  if (await stat(file).catch(() => undefined)) await commands.executeCommand("foldcheck.compact", file);
  else notify("info", "No Copilot chat is open. Click in one, then run this again.");
}

function accompany(services: Services, folder: string): Disposable {
  const { server, sessions, log } = services;
  const hold = () => server.request("holdChats", { folder }).catch((error) => void log.error(error));
  let held = hold();
  let hasChats = false;
  const takeJobs = chatJobTaker(services, async () => (await held) ?? "");
  return Disposable.from(
    server.onRestart(() => {
      held = hold();
    }),
    sessions.onChange(() => {
      // The folder is made with the first chat, and only one that exists is held.
      if (!hasChats && sessions.all.some(({ agent }) => agent === COPILOT_CHAT)) [hasChats, held] = [true, hold()];
      if (hasChats) void takeJobs();
    }),
  );
}

function ifSupported({ log }: Services, register: () => Disposable): Disposable[] {
  try {
    return [Disposable.from(register())];
  } catch (error) {
    log.info(`This editor lacks a part of the API for Copilot Chat: ${messageOf(error)}`);
    return [];
  }
}

export function startCopilotCompanion(context: ExtensionContext, services: Services): Disposable {
  const folder = findChatFolder(context);
  return Disposable.from(
    // Editors that are built on VS Code may leave out the language-model API, or have stubs that throw.
    ...ifSupported(services, registerSummaryModel),
    ...ifSupported(services, () => registerHistoryTools(services, whyNoFile(context))),
    commands.registerCommand("foldcheck.inspectCopilotExport", () => inspectExport(context).catch(showError)),
    ...(folder ? [accompany(services, folder)] : []),
  );
}
