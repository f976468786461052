// The page's only way out: messages to and from the extension.
import type {
  Edit,
  FromWebview,
  Intent,
  Page,
  Place,
  Question,
  RowQuery,
  Target,
  ToWebview,
  View,
} from "../protocol/view.ts";

declare function acquireVsCodeApi(): { postMessage(message: FromWebview): void; setState(target: Target): void };

export type Shown = { view: View } | { status: string };

const vscode = acquireVsCodeApi();
const waiting = new Map<number, (answer: unknown) => void>();
let asked = 0;

export const send = (message: Edit | Intent): void => vscode.postMessage(message);

function ask<Answer>(question: Question): Promise<Answer | null> {
  const id = ++asked;
  vscode.postMessage({ ...question, id });
  return new Promise((resolve) => waiting.set(id, resolve as (answer: unknown) => void));
}

export const fetchRows = (query: RowQuery, from: number, to: number) => ask<Page>({ type: "rows", query, from, to });
export const locate = (query: RowQuery, entryId: string) => ask<Place>({ type: "locate", query, entryId });

export function connect(show: (shown: Shown) => void): void {
  window.addEventListener("message", ({ data }: MessageEvent<ToWebview>) => {
    if ("id" in data) {
      waiting.get(data.id)?.(data.answer);
      waiting.delete(data.id);
      return;
    }
    // After a reload of the window, VS Code hands this back to the extension.
    if ("view" in data) vscode.setState(data.view.target);
    show(data);
  });
  send({ type: "ready" });
}
