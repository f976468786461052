// Sessions as a running agent holds them, which its companion needs in more detail than `openSession` gives.
import assert from "node:assert";
import pRetry from "p-retry";
import type { Fold } from "../../agents/agent.ts";
import { claudeCode } from "../../agents/claude-code/index.ts";
import { type ClaudeSession, read } from "../../agents/claude-code/read.ts";
import { labelRecord } from "../../agents/claude-code/write.ts";
import { joinSources, type Opened } from "../../agents/open.ts";
import { pi } from "../../agents/pi/index.ts";
import { readHeld } from "../../agents/pi/read.ts";
import { readHead } from "../../files/records.ts";
import { readForWrite, writeChange } from "../deliver/session-writer.ts";

export type { ClaudeSession };

export const openPiMemory = (...held: Parameters<typeof readHeld>): Promise<Opened> =>
  joinSources({ agent: pi, session: readHeld(...held) });

export async function openClaudeSession(file: string): Promise<Opened & { session: ClaudeSession }> {
  return joinSources({ agent: claudeCode, session: await read({ file, head: await readHead(file), start: 0 }) });
}

/** Claude Code's own records have no room for our mark, so it goes on a line before them. Needs the session's lock. */
export async function labelClaudeFold(file: string, { summary, mark }: Fold): Promise<void> {
  const label = { append: [labelRecord(summary, mark)] };
  await pRetry(async () => assert(await writeChange(await readForWrite(file), label), "Claude Code kept writing."), {
    retries: 4,
    minTimeout: 0,
  });
}
