import { join } from "node:path";
import { count, type Json, object } from "../../core/json.ts";
import { folderFrom, readCommentedSettings, readSettings } from "../../files/paths.ts";
import type { Identity, Limits } from "../agent.ts";
import { guessWindow } from "../catalogue.ts";

const DEFAULT_WINDOW = 200_000;
const MAX_OUTPUT = 32_000;
const DEFAULT_RESERVE = 20_000;

/** The person's configuration, then the project's. */
function configsFor(cwd: string | undefined): Promise<Json[]> {
  const places = [
    join(folderFrom("XDG_CONFIG_HOME", ".config"), "opencode"),
    ...(cwd ? [cwd, join(cwd, ".opencode")] : []),
  ];
  const files = places.flatMap((place) => [join(place, "opencode.json"), join(place, "opencode.jsonc")]);
  return Promise.all(files.map(readCommentedSettings));
}

export async function limits({ cwd, provider = "", model = "" }: Identity): Promise<Limits> {
  const configs = await configsFor(cwd);
  const downloaded = await readSettings(join(folderFrom("XDG_CACHE_HOME", ".cache"), "opencode", "models.json"));
  const limitIn = (providers: unknown) => object(object(object(object(providers)[provider]).models)[model]).limit;
  const limit: Json = Object.assign({}, limitIn(downloaded), ...configs.map((config) => limitIn(config.provider)));
  const compaction: Json = Object.assign({}, ...configs.map((config) => config.compaction));
  const window = count(limit.context);
  const output = Math.min(count(limit.output) || MAX_OUTPUT, MAX_OUTPUT);
  const reserve = count(compaction.reserved) || Math.min(DEFAULT_RESERVE, output);
  return {
    ...(window ? { window, windowSource: "agent-settings" } : guessWindow(model, DEFAULT_WINDOW)),
    compactsAt(size) {
      const point = count(limit.input) ? count(limit.input) - reserve : size - output;
      return compaction.auto === false || point <= 0 ? null : point;
    },
  };
}
