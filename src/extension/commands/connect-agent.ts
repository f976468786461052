// "Connect agent": installs or removes a companion, with the person's consent.
import { window } from "vscode";
import type { Server } from "../client/server.ts";
import { requireTrust } from "../models/summarizers.ts";
import { confirm, notify } from "../views/messages.ts";

/** With `agent`, the question of which one is left out, unless that one is connected already. */
export async function connectAgent(server: Server, agent?: string): Promise<void> {
  requireTrust("connects an agent");
  const items = (await server.request("companions", {})).map((companion) => ({
    ...companion,
    label: companion.name,
    description: companion.isConnected ? "connected; pick it to disconnect" : "",
  }));
  const placeHolder = "Which agent should Foldcheck connect to? You are told first what changes";
  const named = items.find(({ id, isConnected }) => id === agent && !isConnected);
  const picked = named ?? (await window.showQuickPick(items, { title: "Connect agent", placeHolder }));
  if (!picked) return;
  const { id, name, isConnected, changes } = picked;
  const agreed = isConnected
    ? confirm(
        `Disconnect ${name}?`,
        "What connecting added is taken back. When the agent compacts, Foldcheck can then only report what was lost.",
        "Disconnect",
      )
    : confirm(`Connect ${name}?`, changes, "Connect");
  if (await agreed) notify("info", await server.request("connect", { id, isConnected: !isConnected }));
}
