import type { Head } from "../../files/records.ts";
import type { Agent } from "../agent.ts";
import { guessCopilotWindow } from "../catalogue.ts";
import { folders, sessionsAt } from "./places.ts";
import { read } from "./read.ts";
import { withoutFooter } from "./unwrap.ts";

/** It starts a summary in the background somewhere between 78% and 82%. */
const COMPACTS_AT = 0.78;

/** A log opens with a snapshot. An export and the older format are that snapshot alone, as one document. */
function recognises({ text: start, records }: Head): boolean {
  if (records.some(({ kind, v }) => kind === 0 && "requests" in Object(v))) return true;
  return /^\s*\{(?:\s*"version":\s*\d+,)?\s*"(?:requester|responder)Username"/.test(start);
}

export const copilotChat: Agent = {
  id: "copilot-chat",
  name: "Copilot Chat",
  usualPrefix: 13_000,
  numbersMessages: true,
  inEditor: true,
  folders,
  sessionsAt,
  recognises,
  read,
  connector: async () => (await import("./connect.ts")).connector,
  limits: async ({ model }) => ({
    ...guessCopilotWindow(model),
    compactsAt: (window) => Math.round(window * COMPACTS_AT),
  }),
  // Only a window that runs Foldcheck says that it is open.
  live: async () => null,
  resume: () => null,
  unwrap: withoutFooter,
};
