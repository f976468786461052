// "Continue in…": starts a new session from this one, in any agent.
import { env, window } from "vscode";
import { COPILOT_CHAT } from "../../protocol/copilot.ts";
import { type Conclusion, TEXT_ID } from "../../protocol/view.ts";
import { hasCopilotChat, startCopilotChat } from "../copilot/chat-commands.ts";
import type { Services } from "../services.ts";

export async function continueIn({ server, inspector }: Services, file: string): Promise<void> {
  const { key, goneFolder, choices } = await server.request("destinations", { file });
  const picked = await window.showQuickPick(
    choices
      .filter(({ id }) => id !== COPILOT_CHAT || hasCopilotChat())
      .map((choice) => ({ ...choice, label: choice.name })),
    { title: "Continue in…", placeHolder: "You review the new session's opening first. This one stays as it is" },
  );
  if (!picked) return;
  let dir: string | undefined;
  if (goneFolder && picked.needsFolder) {
    const title = `${goneFolder} is not here. Choose the new session's folder`;
    dir = (await window.showOpenDialog({ title, canSelectFiles: false, canSelectFolders: true }))?.[0]?.fsPath;
    if (!dir) return;
  }
  await inspector.open({ file: key, destination: { id: picked.id, dir } });
}

/** The gauge moves to the new session, which is the newest. Where there is no file to write, the text is handed on. */
export async function finishContinuing({ sessions }: Services, done: Conclusion, text: string): Promise<void> {
  if (done.outcome === "continued" && done.handTo !== TEXT_ID) await sessions.follow(undefined);
  if (done.handTo === TEXT_ID) await env.clipboard.writeText(text);
  if (done.handTo === COPILOT_CHAT) await startCopilotChat(text);
}
