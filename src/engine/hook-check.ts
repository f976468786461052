// Entry point: tells whether a hook has anything to do, without loading the rest of the engine.
import { hookProtocols } from "../agents/hook-protocols.ts";
import type { Json } from "../core/json.ts";
import { advanceBookmark } from "./connect/hook-bookmark.ts";

export function isHookIdle(agent: string, input: Json, pid?: number): boolean {
  const protocol = hookProtocols[agent];
  const call = protocol?.read(input);
  return !protocol || !call || advanceBookmark(agent, protocol, call, pid);
}
