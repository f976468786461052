// The commands that act on a session's past compactions.
import { window } from "vscode";
import type { Target } from "../../protocol/view.ts";
import type { Services } from "../services.ts";
import { notify } from "../views/messages.ts";

export async function audit({ server, inspector }: Services, { file, compaction }: Target): Promise<unknown> {
  if (compaction) return inspector.open({ file, compaction });
  const items = (await server.request("compactions", { file })).map(({ id, author, verdict, undone }, index, all) => ({
    id,
    label: `${all.length - index}. By ${author}`,
    description: [verdict, undone && "undone"].filter(Boolean).join(", "),
  }));
  if (!items.length) return notify("info", "This session has never been compacted.");
  const picked = items.length > 1 ? await window.showQuickPick(items, { placeHolder: "Which compaction?" }) : items[0];
  return picked && inspector.open({ file, compaction: picked.id });
}

export async function repair({ server, inspector }: Services, file: string): Promise<unknown> {
  const compactions = await server.request("compactions", { file });
  if (compactions.some(({ inForce }) => inForce)) return inspector.open({ file }, "repair");
  const cause = compactions.length
    ? "Every compaction of this session is undone"
    : "This session has never been compacted";
  return notify("info", `${cause}, so there is nothing to repair.`);
}
