// Where a session can be continued.
import { stat } from "node:fs/promises";
import { continuationKey, creatingAgents } from "../engine/continue.ts";
import { openSession } from "../engine/status.ts";
import { COPILOT_CHAT } from "../protocol/copilot.ts";
import type { Destinations } from "../protocol/server.ts";
import { TEXT_ID } from "../protocol/view.ts";

/** Enough of a session to hold its folder. */
const OPENING_BYTES = 2 ** 18;

export async function destinationsFor(file: string): Promise<Destinations> {
  const { cwd } = (await openSession(file, 0, OPENING_BYTES)).session;
  const isGone = !!cwd && !(await stat(cwd).catch(() => undefined))?.isDirectory();
  return {
    key: continuationKey(file),
    goneFolder: isGone ? cwd : undefined,
    choices: [
      ...creatingAgents().map(({ id, name }) => ({ id, name, needsFolder: true })),
      { id: COPILOT_CHAT, name: "Copilot Chat", needsFolder: false },
      { id: TEXT_ID, name: "Copy the text", needsFolder: false },
    ],
  };
}
