// "Search session history".
import { type QuickPickItem, Selection, Uri, window } from "vscode";
import { oneLine } from "../../core/format.ts";
import type { SearchHit } from "../../protocol/server.ts";
import { messageUri } from "../../protocol/uris.ts";
import type { Server } from "../client/server.ts";
import { notify, withoutIcons } from "../views/messages.ts";

export async function searchHistory(server: Server, file: string): Promise<void> {
  const title = "Search session history";
  const query = (await window.showInputBox({ title, prompt: "Words to find, in compacted messages too" }))?.trim();
  if (!query) return;
  const found = server.request("recall", { file, query });
  const items = found.then((hits) => hits.map(itemOf));
  const picked = await window.showQuickPick(items, {
    title,
    placeHolder: "Best match first",
    matchOnDescription: true,
  });
  if (!picked) return (await found).length ? undefined : notify("info", "No message matches.");

  const { entryId, line } = picked.hit;
  const editor = await window.showTextDocument(Uri.parse(messageUri(file, entryId, line)));
  const text = editor.document.getText().toLowerCase();
  const needle = [query, ...query.split(/\s+/)].find((words) => text.includes(words.toLowerCase()));
  if (!needle) return;
  const start = text.indexOf(needle.toLowerCase());
  editor.selection = new Selection(
    editor.document.positionAt(start),
    editor.document.positionAt(start + needle.length),
  );
  editor.revealRange(editor.selection);
}

const itemOf = (hit: SearchHit): QuickPickItem & { hit: SearchHit } => ({
  hit,
  label: withoutIcons(oneLine(hit.excerpt, 200)),
  detail: `${hit.label} · line ${hit.line}${hit.isFolded ? " · compacted" : ""}`,
});
