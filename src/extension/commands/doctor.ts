// "Is it working?", and the first run's offer to connect the agents that it finds.

import { window, workspace } from "vscode";
import type { Diagnosis } from "../../protocol/server.ts";
import type { Server } from "../client/server.ts";
import type { Services } from "../services.ts";
import { setting } from "../settings.ts";
import { confirm, notify, showError, withoutIcons } from "../views/messages.ts";
import { connectAgent } from "./connect-agent.ts";

const ASKED = "asked to connect the agents";

const listNames = (agents: Diagnosis[]): string => new Intl.ListFormat("en-GB").format(agents.map(({ name }) => name));

export async function showDoctor({ server }: Services): Promise<void> {
  const found = await server.request("diagnose", {});
  if (!found.length) return notify("info", "No coding agent that Foldcheck knows was found on this machine.");
  const items = found.map((diagnosis) => ({
    diagnosis,
    label: `$(${diagnosis.ok ? "pass" : "warning"}) ${diagnosis.name}`,
    description: diagnosis.ok
      ? "working"
      : diagnosis.shouldConnect
        ? "pick it to connect"
        : "needs you; pick it to read why",
    detail: withoutIcons(diagnosis.message),
  }));
  const working = found.filter(({ ok }) => ok).length;
  const placeHolder = `${working} of ${found.length} installed agents are connected and working`;
  const picked = (await window.showQuickPick(items, { title: "Is it working?", placeHolder }))?.diagnosis;
  if (picked?.shouldConnect) await connectAgent(server, picked.agent);
  // The list cuts a long message short.
  else if (picked) await window.showInformationMessage(picked.name, { modal: true, detail: picked.message });
}

/** Asks once, in the first trusted window that finds an agent to connect. */
export async function offerToConnectAll({ server, memory }: Services): Promise<void> {
  if (memory.get(ASKED) || !workspace.isTrusted || !setting("offerToConnect")) return;
  await server.scanned;
  const found = await server.request("diagnose", {});
  if (!found.length || memory.get(ASKED)) return;
  await memory.update(ASKED, true);
  const agents = found.filter(({ shouldConnect }) => shouldConnect);
  // Someone who has connected one agent knows how to connect the others.
  if (!agents.length || found.some(({ connected }) => connected)) return;
  const question =
    `Connect Foldcheck to ${listNames(agents)}? It adds a plug-in or hook, and tools that read the session's ` +
    "history, so that less is lost when the agent compacts. You can disconnect at any time.";
  notify("info", question, {
    Connect: () => connectAll(server, agents),
    async "What changes?"() {
      const companions = await server.request("companions", {});
      const changes = companions.flatMap(({ id, name, changes }) =>
        agents.some(({ agent }) => agent === id) ? `${name}: ${changes}` : [],
      );
      if (await confirm(`Connect ${listNames(agents)}?`, changes.join("\n\n"), "Connect"))
        await connectAll(server, agents);
    },
    "Not now": () => {},
  });
}

/** One that fails does not hold back the others. */
async function connectAll(server: Server, agents: Diagnosis[]): Promise<void> {
  for (const { agent } of agents) {
    await server.request("connect", { id: agent, isConnected: true }).then((said) => notify("info", said), showError);
  }
}
