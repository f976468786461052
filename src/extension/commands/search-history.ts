// "Search session history".
import { randomUUID } from "node:crypto";
import { CancellationTokenSource, type QuickPickItem, QuickPickItemKind, window } from "vscode";
import { formatAge, oneLine } from "../../core/format.ts";
import type { SessionHitsView } from "../../protocol/server.ts";
import type { Services } from "../services.ts";
import { FOLLOW_UP, notify, showError, withoutIcons } from "../views/messages.ts";

type Item = QuickPickItem & { place?: { file: string; entryId: string } };

/** Without a file, it searches every session of the workspace. */
export async function searchHistory({ server, history }: Services, file?: string): Promise<void> {
  const title = "Search session history";
  const where = file ? "this session" : "any session of this workspace";
  const prompt = `Words to find in ${where}, in compacted messages too`;
  const query = (await window.showInputBox({ title, prompt }))?.trim();
  if (!query) return;

  const picker = window.createQuickPick<Item>();
  const placeholder = file ? "Best match first" : "Newest session first. Type to narrow the list";
  Object.assign(picker, {
    ...FOLLOW_UP,
    title,
    placeholder,
    busy: true,
    matchOnDetail: true,
    keepScrollPosition: true,
  });
  const id = randomUUID();
  const listener = server.on("hits", (found) => {
    if (found.id !== id || !found.hits.length) return;
    const active = picker.activeItems;
    picker.items = [...picker.items, ...listHits(found)];
    if (active.length) picker.activeItems = active;
  });
  const search = new CancellationTokenSource();
  const place = await new Promise<Item["place"]>((resolve) => {
    picker.onDidAccept(() => picker.selectedItems[0] && resolve(picker.selectedItems[0].place));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
    server
      .request("search", { id, query, file }, search.token)
      .then(() => {
        if (search.token.isCancellationRequested) return;
        picker.busy = false;
        if (!picker.items.length) notify("info", `No message of ${where} matches “${oneLine(query, 80)}”.`);
      }, showError)
      .finally(() => picker.items.length || resolve(undefined));
  });
  search.cancel();
  listener.dispose();
  picker.dispose();
  if (place) await history.open(place.file, { entryId: place.entryId, words: query.split(/\s+/) });
}

function listHits({ file, title = "Untitled session", agentName, modified, hits }: SessionHitsView): Item[] {
  const session = `${agentName} · ${withoutIcons(oneLine(title, 40))}`;
  return [
    { kind: QuickPickItemKind.Separator, label: formatAge(modified, Date.now()) },
    ...hits.map(({ entryId, excerpt, label, line, isFolded }) => ({
      label: withoutIcons(oneLine(excerpt, 200)),
      detail: `${withoutIcons(label)} · line ${line}${isFolded ? " · compacted" : ""} · ${session}`,
      place: { file, entryId },
    })),
  ];
}
