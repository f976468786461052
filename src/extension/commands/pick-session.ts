// "Pick session": chooses the session that the gauge follows.

import { commands, type QuickPickItem, window } from "vscode";
import { formatAge } from "../../core/format.ts";
import type { SessionInfo } from "../../protocol/server.ts";
import { FAILED_COMPACTION, formatFill } from "../../protocol/wording.ts";
import type { Services } from "../services.ts";
import { markGuessedWindow, matchesWords } from "../session-text.ts";
import { notify, withoutIcons } from "../views/messages.ts";

/** How many of the newest sessions are audited for the mark of a failed compaction. */
const AUDITED = 30;

type Item = QuickPickItem & { file?: string };

/** The file that a command is about when it was given none. If there is none, the person has been told why. */
export async function currentSession(services: Services): Promise<string | undefined> {
  const { server, sessions } = services;
  if (!sessions.followed) await server.scanned;
  if (!sessions.followed) await pickSession(services);
  return sessions.followed?.file;
}

export async function pickSession(services: Services): Promise<void> {
  const { server, sessions, compactions } = services;
  if (!sessions.all.length) await server.scanned;
  if (!sessions.all.length) return sayWhereWeLooked(services);

  const picker = window.createQuickPick<Item>();
  Object.assign(picker, {
    placeholder: "Which session should the gauge follow? Type its name, agent or id",
    keepScrollPosition: true,
    busy: true,
  });
  let isOpen = true;
  const fill = () => {
    if (!isOpen) return;
    const [active] = picker.activeItems;
    const items = listItems(services, picker.value);
    picker.items = items;
    const still = items.filter(({ file }) => file && file === active?.file);
    if (still.length) picker.activeItems = still;
    compactions.check(sessions.all.slice(0, AUDITED));
  };
  // The newest are there at once, and the rest when they have been read.
  fill();
  const listed = sessions.all.length;
  void server.scanned.then(() => {
    if (isOpen) picker.busy = false;
    if (sessions.all.length !== listed) fill();
  });
  picker.onDidChangeValue(fill);
  const marking = compactions.onFailure(fill);
  const choice = await new Promise<Item | undefined>((resolve) => {
    picker.onDidAccept(() => picker.selectedItems[0] && resolve(picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  isOpen = false;
  marking.dispose();
  picker.dispose();
  if (choice) await sessions.follow(choice.file);
}

/** VS Code would match the words against one field of a row at a time, so the rows are filtered here. */
function listItems({ sessions, compactions }: Services, words: string): Item[] {
  const { all, picked } = sessions;
  const toItem = (info: SessionInfo): Item => ({
    label: `${info === picked ? "$(check) " : ""}${withoutIcons(info.title)}`,
    description: [
      formatAge(info.modified, Date.now()),
      info.agentName,
      formatFill(info),
      markGuessedWindow(info),
      compactions.hasFailed(info) && `$(error) ${FAILED_COMPACTION}`,
    ]
      .filter(Boolean)
      .join(" · "),
    detail: withoutIcons(info.rewrites ? info.file : info.id),
    file: info.file,
    alwaysShow: true,
  });
  const automatic =
    !words && all.some(({ unplaced }) => !unplaced) ? [{ label: "$(sync) The session in which I last typed" }] : [];
  return [...automatic, ...all.filter((info) => matchesWords(info, words)).map(toItem)];
}

async function sayWhereWeLooked({ server }: Services): Promise<void> {
  const places = await server.request("placesSearched", {});
  notify("info", `No session of this workspace was found. Foldcheck looked in: ${places.join("; ")}.`, {
    "Open settings": () => commands.executeCommand("workbench.action.openSettings", "foldcheck.chatGlobs"),
  });
}
