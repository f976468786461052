// "Remove stored data of deleted sessions".
import { basename, dirname } from "node:path";
import { window } from "vscode";
import { plural } from "../../core/format.ts";
import type { Server } from "../client/server.ts";
import { confirm, notify, withoutIcons } from "../views/messages.ts";

export async function cleanUp(server: Server): Promise<void> {
  const leftovers = await server.request("findLeftovers", {});
  if (!leftovers.length) return notify("info", "Foldcheck holds nothing about sessions that are gone.");
  const items = leftovers.map(({ file, originals, bytes }) => ({
    file,
    label: withoutIcons(basename(file)),
    description: `${Math.ceil(bytes / 1000)} kB${originals ? `, with ${plural(originals, "original")} of this log` : ""}`,
    detail: withoutIcons(dirname(file)),
    // An original may be the only copy of a conversation.
    picked: !originals,
  }));
  const placeHolder = "These sessions are no longer at their paths. Whose stored data should go?";
  const picked = await window.showQuickPick(items, { title: "Remove stored data", placeHolder, canPickMany: true });
  if (!picked?.length) return;
  const detail =
    "Their drafts, pins and originals are deleted for good. Without its originals a plain log's compactions cannot " +
    "be undone, even if the log was only moved.";
  if (!(await confirm(`Remove the stored data of ${plural(picked.length, "session")}?`, detail, "Remove"))) return;
  const removed = await server.request("removeLeftovers", { files: picked.map(({ file }) => file) });
  notify("info", `Removed the stored data of ${plural(removed.length, "session")}.`);
}
