import { join } from "node:path";
import { count, type Json, object, text } from "../../core/json.ts";
import { readCommentedSettings, readSettings } from "../../files/documents.ts";
import { folderFrom, storageOf } from "../../files/paths.ts";
import { readHead } from "../../files/records.ts";
import type { Identity, Limits } from "../agent.ts";
import { guessWindow } from "../catalogue.ts";
import { choose, sessionsIn } from "./listing.ts";
import { isExport } from "./recognise.ts";
import { configFolder, type Variant } from "./variants.ts";

const DEFAULT_WINDOW = 200_000;
const MAX_OUTPUT = 32_000;
const DEFAULT_RESERVE = 20_000;
/** Version 2 keeps this share of the window free, and in all but a small window at least this many tokens. */
const BUFFER_SHARE = 0.15;
const LEAST_BUFFER = 16_000;

/** The person's configuration, then the project's. */
function readConfigs(variant: Variant, cwd: string | undefined): Promise<Json[]> {
  const places = [configFolder(variant), ...(cwd ? [cwd, join(cwd, `.${variant.id}`)] : [])];
  // Kilo Code also reads files with OpenCode's names.
  const names = [...new Set(["opencode", variant.id])].flatMap((name) => [`${name}.json`, `${name}.jsonc`]);
  return Promise.all(places.flatMap((place) => names.map((name) => readCommentedSettings(join(place, name)))));
}

async function isVersion2({ file, id }: Identity): Promise<boolean> {
  const { text: start } = await readHead(storageOf(file));
  if (isExport(start)) return /"location":\s*\{/.test(start);
  return choose(await sessionsIn(storageOf(file)), id)?.generation === 2;
}

/** `buffer` is a number of tokens, or a percentage. */
function pointOfVersion2(room: number, buffer: unknown): number {
  const given = text(buffer) ? Math.round((room * Number.parseFloat(text(buffer))) / 100) : count(buffer);
  if (buffer !== undefined && given < room) return room - given;
  return room - Math.max(Math.floor(room * BUFFER_SHARE), room >= 2 * LEAST_BUFFER ? LEAST_BUFFER : 0);
}

export async function limits(variant: Variant, session: Identity): Promise<Limits> {
  const { cwd, provider = "", model = "" } = session;
  const isNewer = await isVersion2(session);
  const configs = await readConfigs(variant, cwd);
  const downloaded = await readSettings(join(folderFrom("XDG_CACHE_HOME", ".cache"), variant.id, "models.json"));
  const limitIn = (providers: unknown) => object(object(object(object(providers)[provider]).models)[model]).limit;
  const limit: Json = Object.assign(
    {},
    limitIn(downloaded),
    ...configs.map((config) => limitIn(config.providers ?? config.provider)),
  );
  const compaction: Json = Object.assign({}, ...configs.map((config) => config.compaction));
  const window = count(limit.context);
  const output = Math.min(count(limit.output) || MAX_OUTPUT, MAX_OUTPUT);
  const reserve = count(compaction.reserved) || Math.min(DEFAULT_RESERVE, output);
  return {
    ...(window ? { window, windowSource: "agent-settings" } : guessWindow(model, DEFAULT_WINDOW)),
    compactsAt(size) {
      const input = count(limit.input);
      const older = input ? input - reserve : size - output;
      const point = isNewer
        ? pointOfVersion2(Math.min(input || size, size), compaction.buffer ?? compaction.reserved)
        : older;
      return compaction.auto === false || point <= 0 ? null : point;
    },
  };
}
