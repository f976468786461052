// Entry point: the settings as companions and hooks get them, since those run with no editor to ask.
import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import { withLock } from "../files/lock.ts";
import { canonical, isWithin } from "../files/paths.ts";
import { Store } from "../files/store.ts";
import { type Config, resolveConfig, SETTING_NAMES } from "./config.ts";

/** Unchecked until it is resolved, so that a setting of a later release is kept. */
const ValuesSchema = v.record(v.string(), v.unknown());

/** Release 0.1 stored three fields, `untested: "ask"` among them whether or not the person had chosen it. */
const FirstReleaseSchema = v.pipe(
  v.object({ summary: v.string(), maxSummaryTokens: v.optional(v.unknown()) }),
  v.transform(({ summary, maxSummaryTokens }) => ({
    values: { "connectedAgents.summary": summary, maxSummaryTokens },
  })),
);

const userSettings = new Store("preferences", v.union([v.object({ values: ValuesSchema }), FirstReleaseSchema]));
const USER_KEY = "companions";

const workspaceSettings = new Store("workspaces", v.object({ folder: v.string(), values: ValuesSchema }));

/** The innermost workspace that holds a place. */
async function findWorkspace(place: string) {
  const around = (await workspaceSettings.all()).filter(({ folder }) => isWithin(folder, place));
  return around.sort((a, b) => b.folder.length - a.folder.length)[0];
}

/** The person's own settings, under those of the workspace that holds a session's folder. */
export async function readConfig(cwd?: string): Promise<Config> {
  const workspace = cwd ? await findWorkspace(await canonical(cwd)) : undefined;
  return resolveConfig((await userSettings.get(USER_KEY))?.values ?? {}, workspace?.values ?? {});
}

/** Stores the person's own settings. Those that are the same `before` and `now` stay as they are stored. */
export async function saveUserSettings(now: Partial<Config>, before: Partial<Config> = {}): Promise<void> {
  const changed = SETTING_NAMES.filter((name) => !isDeepStrictEqual(now[name], before[name]));
  if (!changed.length) return;
  await withLock(USER_KEY, async () => {
    const stored = (await userSettings.get(USER_KEY))?.values;
    const changes = Object.fromEntries(changed.map((name) => [name, now[name]]));
    await userSettings.put(USER_KEY, { values: { ...stored, ...changes } });
  });
}

/** Replaces a workspace's settings. Having none is stored too, if those of a folder around it would apply otherwise. */
export async function saveWorkspaceSettings(folder: string, values: Partial<Config>): Promise<void> {
  const applying = (await findWorkspace(folder))?.values ?? {};
  if (!isDeepStrictEqual(applying, values)) await workspaceSettings.put(folder, { folder, values });
}
