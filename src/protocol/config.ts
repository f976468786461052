// The settings, which the extension reads and the server follows.
import type { Config } from "../engine/config.ts";

export * from "../engine/config.ts";
export { decideWhenDue } from "../engine/unattended.ts";

/** A window's folders, and the settings that the person has made for all windows and for this one. */
export interface WindowSettings {
  workspaces: string[];
  user: Partial<Config>;
  workspace: Partial<Config>;
}
