import { join } from "node:path";
import { count, isObject, type Json, object, text } from "../../core/json.ts";
import { readSharedSettings } from "../../files/documents.ts";
import { foldersIn } from "../../files/paths.ts";
import { isRunning } from "../../files/processes.ts";
import type { Agent, Identity, Limits } from "../agent.ts";
import { readAnnouncements } from "../announcements.ts";
import { guessWindow } from "../catalogue.ts";
import { sessionsByCwd } from "../discovery.ts";
import { lazyReader } from "../lazy-reader.ts";
import { configFolder } from "./home.ts";
import { unwrap } from "./unwrap.ts";

/** Claude Code compacts this far below its compaction window, which is at most 400k unless set. */
const COMPACTION_BUFFER = 33_000;
const COMPACTION_WINDOW = 400_000;
/** What it assumes of every model that is not its own, whatever that model's window is. */
const ASSUMED_WINDOW = 1_000_000;
const OWN_MODEL = /claude-(\d|opus|sonnet|haiku|fable)/;
/** These have their large window only with the suffix `[1m]`. */
const LARGE_ON_REQUEST = /claude-(opus|sonnet)-4[-.]6(?!.*\[1m\])/;
const BOOKKEEPING = /^(summary|file-history-snapshot|queue-operation|last-prompt|permission-mode|ai-title|mode)$/;

function isOwnRecord(record: Json): boolean {
  if (!("parentUuid" in record)) return BOOKKEEPING.test(text(record.type)) && !("parentId" in record);
  return "isSidechain" in record || (isObject(record.message) && "content" in record.message);
}

async function limits({ cwd, model }: Identity): Promise<Limits> {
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
  const configured = most || (isOn("CLAUDE_CODE_DISABLE_1M_CONTEXT") ? 200_000 : asksForMillion && 1_000_000);
  const guessed: Omit<Limits, "compactsAt"> = LARGE_ON_REQUEST.test(model ?? "")
    ? { window: 200_000, windowSource: "catalogue" }
    : guessWindow(model, ASSUMED_WINDOW);
  const isMisjudged = !configured && guessed.windowSource === "catalogue" && !model?.includes("claude");
  return {
    ...(configured ? { window: configured, windowSource: "agent-settings" } : guessed),
    compactsAt(window) {
      if (isOn("DISABLE_AUTO_COMPACT") || isOn("DISABLE_COMPACT") || settings.autoCompactEnabled === false) return null;
      const own = Number(env("CLAUDE_CODE_AUTO_COMPACT_WINDOW")) || count(settings.autoCompactWindow);
      const limit = Math.min(isMisjudged ? ASSUMED_WINDOW : window, own || COMPACTION_WINDOW);
      const share = (Number(env("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE")) || 100) / 100;
      const point = Math.round(Math.min(limit - COMPACTION_BUFFER, limit * share));
      return point > 0 && point < window ? point : null;
    },
  };
}

/** Each process announces its session in `sessions/<pid>.json`, and leaves the file behind if it is killed. */
async function live({ file, id }: Identity): Promise<boolean | null> {
  const notes = await readAnnouncements(configFolder(), file, 2);
  for (const note of notes ?? []) {
    if (note.sessionId === id && (await isRunning(count(note.pid), String(note.procStart ?? "")))) return true;
  }
  // Old versions announce nothing.
  return notes ? false : null;
}

export const claudeCode: Agent = {
  id: "claude-code",
  name: "Claude Code",
  usualPrefix: 26_000,
  async folders() {
    const root = join(configFolder(), "projects");
    return [root, ...(await foldersIn(root))];
  },
  sessionsAt: sessionsByCwd((record) => (record.isSidechain === true ? null : text(record.cwd))),
  naming: {
    marker: 'Title"',
    pick: (record) => (record.type === "custom-title" ? text(record.customTitle) : undefined),
    otherwise: (record) => (record.type === "ai-title" && text(record.aiTitle)) || undefined,
    // Searching all of a huge session would take longer than the rest of the gauge's work.
    reach: 32 * 2 ** 20,
  },
  recognises: ({ records }) => records.some(isOwnRecord) && !records.some((r) => "parts" in object(r.message)),
  read: lazyReader(() => import("./read.ts")),
  connector: async () => (await import("./connect.ts")).connector,
  limits,
  live,
  create: async (start) => (await import("./create.ts")).create(configFolder(), start),
  resume: ({ id }) => ["claude", "--resume", id],
  unwrap,
};
