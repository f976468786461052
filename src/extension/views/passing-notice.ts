// A notification that can be taken away once it is no longer true. VS Code allows that only for one that shows
// progress, which has no buttons, so the actions are links.
import { randomUUID } from "node:crypto";
import { commands, ProgressLocation, window } from "vscode";
import { showError, withoutLinks } from "./messages.ts";

/** Such a notification never hides by itself. It stays for longer only while the person is in another window. */
const SHOWN_MS = 60_000;

/** VS Code shows a text here in place of "Cancel". Where it does not, any text counts as `true`. */
const DISMISS = "Not now" as unknown as boolean;

/** Its bar stands still at `percent`. Gives the function that takes it away. */
export function showPassingNotice(
  message: string,
  percent: number,
  actions: Record<string, () => unknown>,
): () => void {
  const command = `foldcheck.notice.${randomUUID()}`;
  let close = () => {};
  const closed = new Promise<void>((resolve) => {
    close = resolve;
  });
  const answer = commands.registerCommand(command, async (label: string) => {
    close();
    await Promise.resolve(actions[label]?.()).catch(showError);
  });
  const timer = setInterval(() => window.state.focused && close(), SHOWN_MS);
  const links = Object.keys(actions).map(
    (label) => `[${label}](command:${command}?${encodeURIComponent(JSON.stringify([label]))})`,
  );
  const title = `${withoutLinks(message)} ${links.join(" · ")}`;
  void window.withProgress(
    { location: ProgressLocation.Notification, title, cancellable: DISMISS },
    async (bar, token) => {
      token.onCancellationRequested(close);
      bar.report({ increment: Math.min(percent, 99) });
      await closed;
      clearInterval(timer);
      answer.dispose();
    },
  );
  return close;
}
