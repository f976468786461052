import { isAbsolute } from "node:path";
import { notePluginLoaded } from "../../agents/plugin-presence.ts";
import { canonical } from "../../files/paths.ts";

/** `place` is a folder or a session's id. */
export async function answerLoaded(agent: string, place: string, pid: number): Promise<void> {
  await notePluginLoaded(agent, isAbsolute(place) ? await canonical(place) : place, pid);
}
