// Claude Code's window, and the fill at which it compacts by itself.
import { join } from "node:path";
import { count, type Json, object, text } from "../../core/json.ts";
import { readSharedSettings } from "../../files/documents.ts";
import { findLastRecord } from "../../files/last-record.ts";
import { statOf } from "../../files/paths.ts";
import type { Identity, Limits } from "../agent.ts";
import { guessWindow } from "../catalogue.ts";
import { normalizeModel } from "../model-name.ts";
import { configFolder } from "./home.ts";

const SMALL_WINDOW = 200_000;
/** How far back from a file's end a compaction is looked for, so that the gauge stays quick on a huge session. */
const SEARCHED_BYTES = 32 * 2 ** 20;
/** Claude Code compacts this far below its compaction window, which is at most 400k unless set. */
const COMPACTION_BUFFER = 33_000;
const COMPACTION_WINDOW = 400_000;
/** What it assumes of every model that is not its own, whatever that model's window is. */
const ASSUMED_WINDOW = 1_000_000;
const OWN_MODEL = /claude-(\d|opus|sonnet|haiku|fable)/;
/** These have their large window only with the suffix `[1m]`. */
const LARGE_ON_REQUEST = /claude-(opus|sonnet)-4[-.]6(?!.*\[1m\])/;

/** For each file: its size when it was searched, or `true` once it has shown the large window. */
const searched = new Map<string, number | true>();

/** A reply names its model without `[1m]`, so only a compaction of a larger context tells that the suffix was given. */
async function hasOutgrownSmallWindow(file: string): Promise<boolean> {
  const [before = 0, size] = [searched.get(file), statOf(file)?.size];
  if (before === true || !size) return before === true;
  const found = await findLastRecord(file, {
    marker: "preTokens",
    pick: ({ compactMetadata }) => (count(object(compactMetadata).preTokens) > SMALL_WINDOW ? "large" : undefined),
    reach: Math.min(SEARCHED_BYTES, Math.abs(size - before)),
  });
  searched.set(file, found ? true : size);
  return !!found;
}

/** What `/autocompact` saved. Its key stands for every spelling of the model. */
function findWindowForModel(layers: Json[], model = ""): number | undefined {
  return layers
    .flatMap((layer) => Object.entries(object(layer.modelSettings)))
    .filter(([name]) => normalizeModel(name) === normalizeModel(model))
    .map(([, settings]) => count(object(settings).autoCompactWindow))
    .findLast(Boolean);
}

export async function limits({ file, cwd, model }: Identity): Promise<Limits> {
  const project = cwd ? ["settings.json", "settings.local.json"].map((name) => join(cwd, ".claude", name)) : [];
  const layers = await Promise.all([join(configFolder(), "settings.json"), ...project].map(readSharedSettings));
  const settings: Json = Object.assign({}, ...layers);
  const ownEnv: Json = Object.assign({}, ...layers.map((layer) => object(layer.env)));
  const env = (name: string) => (name in ownEnv ? ownEnv[name] : process.env[name]);
  const isOn = (name: string) => /^(1|true)$/.test(String(env(name)));
  const chosen = text(settings.model);
  const asksForMillion = chosen.endsWith("[1m]") && !!model?.includes(chosen.slice(0, -4));
  // It takes the variable for a model that it does not know, and for any model once compaction is disabled.
  const takesMost =
    isOn("DISABLE_COMPACT") || !(OWN_MODEL.test(model ?? "") || model?.endsWith("[1m]") || asksForMillion);
  const most = takesMost ? count(Number(env("CLAUDE_CODE_MAX_CONTEXT_TOKENS"))) : 0;
  const configured = most || (isOn("CLAUDE_CODE_DISABLE_1M_CONTEXT") ? SMALL_WINDOW : asksForMillion && 1_000_000);
  const isSmall = !configured && LARGE_ON_REQUEST.test(model ?? "") && !(await hasOutgrownSmallWindow(file));
  const guessed = guessWindow(model, ASSUMED_WINDOW, isSmall ? SMALL_WINDOW : undefined);
  const isMisjudged = !configured && guessed.windowSource === "catalogue" && !model?.includes("claude");
  return {
    ...(configured ? { window: configured, windowSource: "agent-settings" } : guessed),
    compactsAt(window) {
      if (isOn("DISABLE_AUTO_COMPACT") || isOn("DISABLE_COMPACT") || settings.autoCompactEnabled === false) return null;
      const own =
        Number(env("CLAUDE_CODE_AUTO_COMPACT_WINDOW")) ||
        findWindowForModel(layers, model) ||
        count(settings.autoCompactWindow);
      const limit = Math.min(isMisjudged ? ASSUMED_WINDOW : window, own || COMPACTION_WINDOW);
      const share = (Number(env("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE")) || 100) / 100;
      const point = Math.round(Math.min(limit - COMPACTION_BUFFER, limit * share));
      return point > 0 && point < window ? point : null;
    },
  };
}
