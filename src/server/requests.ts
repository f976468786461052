// The worker's answers to the extension's requests.

import { messageOf } from "../core/errors.ts";
import { findLeftovers, removeLeftovers } from "../engine/clean.ts";
import { Review, readFolderPins, readPins, setPin, setSessionBrief } from "../engine/compact.ts";
import * as connecting from "../engine/connect.ts";
import { sourceOfKey } from "../engine/continue.ts";
import { applyAgain, cancel, drain, nextStep, previewUndo, type Result, undo } from "../engine/deliver.ts";
import { answerForOpening } from "../engine/history.ts";
import { agents, openSession, readCapacity, resolveAddress } from "../engine/status.ts";
import type { Requests } from "../protocol/server.ts";
import { destinationsFor } from "./continuations.ts";
import { copilotHandlers } from "./copilot.ts";
import { answerTool } from "./history-tools.ts";
import { DIST, type Handlers, type Host, type WatchRequest } from "./host.ts";
import { modelOf } from "./models.ts";
import type { OpenHistory } from "./open-history.ts";
import type { OpenReviews } from "./open-reviews.ts";
import { searchHandlers } from "./search.ts";
import { listCompactions } from "./views/compactions.ts";
import { fullText } from "./views/labels.ts";

const TEST_LIMIT_MS = 60_000;

async function withNextStep(file: string, { next, ...result }: Result) {
  return { ...result, ...(next ?? (await nextStep(await openSession(file), result.outcome))) };
}

export function createHandlers(
  host: Host,
  reviews: OpenReviews,
  history: OpenHistory,
): Handlers<Exclude<keyof Requests, WatchRequest>> {
  return {
    ...copilotHandlers(host),
    ...searchHandlers(host),
    compactions: ({ file }) => listCompactions(file),
    askHistoryTool: (call) => answerTool(host, call),
    askHistoryToolOfNewChat: ({ opening, question }) => answerForOpening(opening, question),
    pins: readPins,
    folderPins: ({ folders }) => readFolderPins(folders),
    dropDoubts: async ({ file }) => {
      const review = reviews.find(file);
      return review instanceof Review ? review.dropDoubts() : [];
    },
    setPin: async ({ pin, isPinned }) => setPin({ ...pin, owner: await resolveAddress(pin.owner) }, isPinned),
    setBrief: ({ file, brief }) => setSessionBrief(file, brief),
    act: ({ target, action }) => reviews.act(target, action),
    ask: ({ target, question }) => reviews.ask(target, question),
    destinations: ({ file }) => destinationsFor(file),
    showHistory: ({ file }) => history.show(sourceOfKey(file) ?? file),
    askHistory: ({ file, question }) => history.ask(file, question),
    closeHistory: async () => history.close(),
    async previewUndo({ file, compaction }) {
      const opened = await openSession(file);
      const tokens = previewUndo(opened, compaction);
      const { window } = await readCapacity(opened, host.config.settings);
      return tokens === undefined ? null : { tokens, window };
    },
    async undo({ file, compaction }) {
      const result = await undo(file, { compaction });
      host.log(`Undo: ${result.outcome}.`);
      return withNextStep(file, result);
    },
    cancelQueued: ({ file }) => cancel(file),
    applyAgain: async ({ file }) => withNextStep(file, await applyAgain(file)),
    async applyNow({ file }) {
      const result = await drain(file, { isClosed: true });
      return result ? withNextStep(file, result) : null;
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
        const isLate = error instanceof Error && error.name === "TimeoutError";
        return isLate
          ? "The model did not answer within a minute. A local one may still be loading."
          : messageOf(error);
      }
    },
    findLeftovers: () => findLeftovers(),
    removeLeftovers: ({ files }) => removeLeftovers(undefined, files),
    companions: () =>
      Promise.all(
        connecting.COMPANION_AGENTS.map(async (id) => ({
          id,
          name: agents.find((agent) => agent.id === id)?.name ?? id,
          isConnected: await connecting.isConnected(id),
          changes: await connecting.whatConnectingChanges(id),
        })),
      ),
    connect: ({ id, isConnected }) => (isConnected ? connecting.connect(id, DIST) : connecting.disconnect(id)),
  };
}
