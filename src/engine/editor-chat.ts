// Entry point: makes a VS Code window the companion of its own chats. The watching thread loads this, so it stays small.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { useChatFolder } from "../agents/copilot-chat/places.ts";
import { canonical } from "../files/paths.ts";
import { announce } from "./connect/presence.ts";

/** From now on the folder's chats are found, and what is accepted for them waits for this process. Gives its address. */
export async function holdChats(folder: string): Promise<string> {
  useChatFolder(folder);
  const address = join(await canonical(dirname(folder)), basename(folder));
  if (existsSync(folder)) await announce(address, process.pid);
  return address;
}
