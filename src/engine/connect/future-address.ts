import { basename, dirname, join } from "node:path";
import { canonical } from "../../files/paths.ts";

/** The address of a session whose file, and even whose folder, the agent may not have made yet. */
export async function futureAddress(path: string): Promise<string> {
  const folder = dirname(path);
  return canonical(folder === path ? path : join(await futureAddress(folder), basename(path)));
}
