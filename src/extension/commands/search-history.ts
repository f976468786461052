// "Search session history".
import { ProgressLocation, type QuickPickItem, window } from "vscode";
import { oneLine } from "../../core/format.ts";
import type { SearchHit } from "../../protocol/server.ts";
import type { Services } from "../services.ts";
import { FOLLOW_UP, notify, withoutIcons } from "../views/messages.ts";

export async function searchHistory({ server, history }: Services, file: string): Promise<void> {
  const title = "Search session history";
  const query = (await window.showInputBox({ title, prompt: "Words to find, in compacted messages too" }))?.trim();
  if (!query) return;
  const hits = await window.withProgress({ location: ProgressLocation.Window, title: "Searching the session" }, () =>
    server.request("recall", { file, query }),
  );
  if (!hits.length) return notify("info", `No message of this session matches “${oneLine(query, 80)}”.`);
  const picked = await window.showQuickPick(hits.map(itemOf), {
    ...FOLLOW_UP,
    title,
    placeHolder: "Best match first",
    matchOnDescription: true,
  });
  if (picked) await history.open(file, { entryId: picked.hit.entryId, words: query.split(/\s+/) });
}

const itemOf = (hit: SearchHit): QuickPickItem & { hit: SearchHit } => ({
  hit,
  label: withoutIcons(oneLine(hit.excerpt, 200)),
  detail: `${hit.label} · line ${hit.line}${hit.isFolded ? " · compacted" : ""}`,
});
