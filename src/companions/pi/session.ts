import { futureAddress, openPiMemory } from "../../engine/companion.ts";
import type { Opened } from "../../engine/status.ts";
import type { Context } from "./api.ts";

/** `undefined` for a session that Pi does not store. */
export async function addressIn({ sessionManager }: Context): Promise<string | undefined> {
  const file = sessionManager.getSessionFile();
  return file && futureAddress(file);
}

/** From Pi's memory, because its file does not show a move within the session's tree until the next entry. */
export async function openHeld(context: Context): Promise<Opened & { leaf: string | null }> {
  const { sessionManager } = context;
  const file = (await addressIn(context)) ?? "";
  const leaf = sessionManager.getLeafId();
  const records = [sessionManager.getHeader(), ...sessionManager.getEntries()];
  return { ...(await openPiMemory(file, records, leaf)), leaf };
}

export function tell({ hasUI, ui }: Context, notice: string, level: "info" | "warning"): void {
  if (hasUI) ui.notify(`Foldcheck: ${notice}`, level);
  else if (level === "warning") process.stderr.write(`Foldcheck: ${notice}\n`);
}
