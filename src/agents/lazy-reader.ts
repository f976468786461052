import { lazy } from "../core/memo.ts";
import type { Agent } from "./agent.ts";

/** Loads an agent's reader on first use. Node resolves every `import()` anew, and a listing reads thousands of times. */
export function lazyReader(load: () => Promise<Pick<Agent, "read">>): Agent["read"] {
  const reader = lazy(load);
  return async (source) => (await reader()).read(source);
}
