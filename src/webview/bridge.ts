// The page's only way out: messages to and from the extension.
import type { Goal, Page, Question, RowPlace, RowQuery } from "../protocol/rows.ts";
import type { FromWebview, Request, Shown, Target, ToWebview } from "../protocol/view.ts";

declare function acquireVsCodeApi(): { postMessage(message: FromWebview): void; setState(target: Target): void };

const vscode = acquireVsCodeApi();
const waiting = new Map<number, (answer: unknown) => void>();
let asked = 0;

export const send = (message: Request): void => vscode.postMessage(message);

function ask<Answer>(question: Question): Promise<Answer | null> {
  const id = ++asked;
  vscode.postMessage({ ...question, id });
  return new Promise((resolve) => waiting.set(id, resolve as (answer: unknown) => void));
}

export const fetchRows = (query: RowQuery, from: number, to: number) => ask<Page>({ type: "rows", query, from, to });
export const locate = (query: RowQuery, goal: Goal) => ask<RowPlace>({ type: "locate", query, goal });

export function connect(show: (shown: Shown) => void): void {
  window.addEventListener("message", ({ data }: MessageEvent<ToWebview>) => {
    if ("id" in data) {
      waiting.get(data.id)?.(data.answer);
      waiting.delete(data.id);
      return;
    }
    // After a reload of the window, VS Code hands this back to the extension.
    if ("view" in data) vscode.setState(data.view.target);
    if ("history" in data) vscode.setState({ file: data.history.file });
    show(data);
  });
  vscode.postMessage({ type: "ready" });
}
