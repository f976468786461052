import { join } from "node:path";
import { folderFrom } from "../../files/paths.ts";

export const EVENTS_FILE = "events.jsonl";
export const WORKSPACE_FILE = "workspace.yaml";

export const copilotHome = (): string => folderFrom("COPILOT_HOME", ".copilot");
export const sessionsFolder = (): string => join(copilotHome(), "session-state");
export const sessionFile = (id: string): string => join(sessionsFolder(), id, EVENTS_FILE);
