// The worker's answers to the extension's requests.
import { randomUUID } from "node:crypto";
import { agents } from "../agents/index.ts";
import { openSession } from "../agents/open.ts";
import { InputError, messageOf } from "../core/errors.ts";
import { recall } from "../core/session/recall.ts";
import { receipts } from "../engine/commit/confirmation.ts";
import { nextStep } from "../engine/commit/next-step.ts";
import { cancel, commit, undo } from "../engine/commit/queue.ts";
import { undoable } from "../engine/commit/write-fold.ts";
import * as connecting from "../engine/connect/installer.ts";
import { briefText, sessionBriefs } from "../engine/preferences/briefs.ts";
import { setPin } from "../engine/preferences/pins.ts";
import { resolveAddress } from "../engine/watch/discovery.ts";
import { readCapacity } from "../engine/watch/status.ts";
import type { Requests } from "../protocol/server.ts";
import { DIST, type Handlers, type Host, type WatchRequest } from "./host.ts";
import { modelOf } from "./models.ts";
import type { OpenReviews } from "./open-reviews.ts";
import { fullText, labelOf } from "./views/labels.ts";
import { detailsOf } from "./views/session-details.ts";

const TEST_LIMIT_MS = 60_000;

export function handlersFor(host: Host, reviews: OpenReviews): Handlers<Exclude<keyof Requests, WatchRequest>> {
  return {
    details: async ({ file }) => detailsOf(await resolveAddress(file)),
    setPin: async ({ pin, isPinned }) => setPin({ ...pin, owner: await resolveAddress(pin.owner) }, isPinned),
    async setBrief({ file, brief }) {
      if (brief) await briefText(brief);
      await (brief ? sessionBriefs.put(file, { file, brief }) : sessionBriefs.remove(file));
    },
    act: async ({ target, action }) => reviews.act({ ...target, file: await resolveAddress(target.file) }, action),
    ask: ({ target, question }) => reviews.ask(target, question),
    async previewUndo({ file, compaction }) {
      const opened = await openSession(file);
      const target = undoable(opened);
      if ("outcome" in target) return null;
      // A companion may have written our fold with no mark, and then its id is the agent's.
      const { id, by, mark } = target.compaction;
      if (compaction && compaction !== id && (mark || by === "agent")) {
        throw new InputError("That compaction is no longer the newest in force, so nothing was undone.");
      }
      const { window } = await readCapacity(opened, host.config.settings);
      return { tokens: target.tokens, window };
    },
    async undo(given) {
      const file = await resolveAddress(given.file);
      const result = await undo(file);
      const step = await nextStep(await openSession(file), result.outcome);
      const { outcome, reason } = result;
      host.log(`Undo: ${outcome}.`);
      if (outcome === "undone" || outcome === "queued")
        reviews.conclude(file, reason ? undefined : { outcome, ...step });
      return { ...result, ...step };
    },
    cancelQueued: ({ file }) => cancel(file),
    async applyAgain({ file }) {
      const receipt = await receipts.get(file);
      if (!receipt) throw new InputError("This session has no lost compaction.");
      await receipts.remove(file);
      const result = await commit({ ...receipt.fold, id: randomUUID() });
      return { ...result, ...(await nextStep(await openSession(file), result.outcome)) };
    },
    async recall({ file, query }) {
      const { session } = await openSession(file);
      const present = new Set(session.context.map(({ id }) => id));
      return recall(session.history, query, 30).map(({ entry, excerpt }) => {
        return {
          entryId: entry.id,
          line: entry.line,
          label: labelOf(entry),
          excerpt,
          isFolded: !present.has(entry.id),
        };
      });
    },
    async message({ file, entryId }) {
      const entry = (await openSession(file)).session.history.find(({ id }) => id === entryId);
      return entry ? fullText(entry) : "This message is no longer in the session.";
    },
    async testSummarizer(summarizer) {
      const request = { system: "This is a connection test.", user: "Answer with the word: ready" };
      try {
        const { text } = await (await modelOf(host, summarizer)).ask(request, AbortSignal.timeout(TEST_LIMIT_MS));
        return text.trim() ? null : "The model gave an empty answer.";
      } catch (error) {
        return messageOf(error);
      }
    },
    companions: () =>
      Promise.all(
        connecting.COMPANION_AGENTS.map(async (id) => ({
          id,
          name: agents.find((agent) => agent.id === id)?.name ?? id,
          isConnected: await connecting.isConnected(id),
          changes: connecting.whatConnectingChanges(id),
        })),
      ),
    connect: ({ id, isConnected }) => (isConnected ? connecting.connect(id, DIST) : connecting.disconnect(id)),
  };
}
