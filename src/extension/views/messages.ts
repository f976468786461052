// Keeps session text as text. Each part of VS Code reads a different markup into the strings that it is given.
import { window } from "vscode";
import { messageOf } from "../../core/errors.ts";

/** For a tooltip. */
export const withoutMarkdown = (text: string): string => text.replace(/\s+/g, " ").replace(/[!-/:-@[-`{-~]/g, "\\$&");

/** For a notification or a prompt, where `[label](command:…)` would become a link that runs. */
export const withoutLinks = (text: string): string => text.replaceAll("](", "]\u200b(");

/** For a quick pick, where `$(name)` would become an icon. */
export const withoutIcons = (text: string): string => text.replaceAll("$(", "$\u200b(");

/**
 * For a question that follows another. Between the two, VS Code hands the focus back to the inspector, and if that
 * takes it late, the second question would close unanswered.
 */
export const FOLLOW_UP = { ignoreFocusOut: true };

export const showError = (error: unknown): void => void window.showErrorMessage(withoutLinks(messageOf(error)));

/** Shows a notification without waiting for it, and runs the action that the person picks. */
export function notify(kind: "info" | "warning", message: string, actions: Record<string, () => unknown> = {}): void {
  const show = kind === "info" ? window.showInformationMessage : window.showWarningMessage;
  Promise.resolve(show(withoutLinks(message), ...Object.keys(actions)))
    .then((picked) => picked && actions[picked]?.())
    .catch(showError);
}

export async function confirm(question: string, detail: string, button: string): Promise<boolean> {
  return (await window.showWarningMessage(question, { modal: true, detail }, button)) === button;
}
