// "Connect agent": installs or removes a companion, with the person's consent.
import { window } from "vscode";
import type { Server } from "../client/server.ts";
import { requireTrust } from "../models/summarizers.ts";
import { confirm, notify } from "../views/messages.ts";

export async function connectAgent(server: Server): Promise<void> {
  requireTrust("connects an agent");
  const items = (await server.request("companions", {})).map((companion) => ({
    ...companion,
    label: companion.name,
    description: companion.isConnected ? "connected; pick it to disconnect" : "",
  }));
  const placeHolder = "Which agent's compactions should be checked before they replace its history?";
  const picked = await window.showQuickPick(items, { title: "Connect agent", placeHolder });
  if (!picked) return;
  const { id, name, isConnected, changes } = picked;
  const agreed = isConnected
    ? confirm(`Disconnect ${name}?`, "Its compactions will be checked only afterwards.", "Disconnect")
    : confirm(`Connect ${name}?`, changes, "Connect");
  if (await agreed) notify("info", await server.request("connect", { id, isConnected: !isConnected }));
}
