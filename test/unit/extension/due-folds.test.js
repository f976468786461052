// What the window does about a compaction that is due.

import assert from "node:assert/strict";
import { resolveConfig } from "../../../src/engine/config.ts";
import { claimOffer } from "../../../src/engine/watch/due-offers.ts";
import { DueFolds } from "../../../src/extension/due-folds.ts";
import { useScratch } from "../agents/helpers.js";

const FULL = {
  ...{ file: "/a", title: "Fix the totals", agentName: "Pi", tokens: 60_000, window: 100_000 },
  ...{ due: true, dueReason: "fill", live: false, phase: "idle", stamp: "1" },
};

function openWindow(settings, overrides = {}) {
  const infos = new Map();
  const claimed = new Set();
  const window = { shown: new Set(), commits: [] };
  const sessions = { get: (file) => infos.get(file), isJustPicked: false };
  const dueFolds = new DueFolds({
    sessions,
    config: () => resolveConfig(settings),
    isTrusted: () => true,
    findReview: () => ({ isOpen: false, isVisible: false }),
    claim: async (file) => !claimed.has(file) && !!claimed.add(file),
    commit: async ({ file }) => void window.commits.push(file),
    suggest(_info, message) {
      window.shown.add(message);
      return () => window.shown.delete(message);
    },
    ...overrides,
  });
  window.report = (changes, { isFollowed = true } = {}) => {
    const info = { ...FULL, ...changes };
    infos.set(info.file, info);
    if (isFollowed) sessions.followed = info;
    return dueFolds.update();
  };
  return Object.assign(window, { sessions });
}

describe("a due notice", () => {
  it("names its session, comes once, and stays while the session is read again or grows", async () => {
    const window = openWindow({});
    await window.report({});
    await window.report({ stamp: "2" });
    await window.report({ tokens: 61_000 });
    assert.deepEqual([...window.shown], ["Pi's session “Fix the totals” is 60% full."]);
  });

  for (const [name, changes] of Object.entries({
    "is compacted": { due: false, stamp: "2" },
    "is compacted but still full": { stamp: "2", tokens: 55_000 },
    "has a compaction queued": { phase: "queued" },
  })) {
    it(`goes once its session ${name}, and leaves another's`, async () => {
      const window = openWindow({});
      await window.report({});
      await window.report({ file: "/b", title: "Refunds" });
      await window.report(changes, { isFollowed: false });
      assert.deepEqual([...window.shown], ["Pi's session “Refunds” is 60% full."]);
    });
  }

  it("does not stay if the session was compacted while the offer was being claimed", async () => {
    let answer;
    const window = openWindow({}, { claim: () => new Promise((resolve) => (answer = resolve)) });
    const claiming = window.report({});
    await window.report({ due: false, stamp: "2" });
    answer(true);
    await claiming;
    assert.equal(window.shown.size, 0);
  });

  it("does not come with `nothing`, or while the proposal is in view", async () => {
    const inView = { findReview: () => ({ isOpen: true, isVisible: true }) };
    for (const window of [openWindow({ whenDue: "nothing" }), openWindow({ whenDue: "commit" }, inView)]) {
      await window.report({});
      assert.deepEqual([window.shown.size, window.commits], [0, []]);
    }
  });
});

describe("`whenDue: commit`", () => {
  const COMMIT = { whenDue: "commit" };

  it("commits once, but not a session that has only been picked", async () => {
    const window = openWindow(COMMIT);
    window.sessions.isJustPicked = true;
    await window.report({});
    assert.deepEqual(window.commits, []);
    window.sessions.isJustPicked = false;
    await Promise.all([window.report({ tokens: 61_000 }), window.report({ tokens: 62_000 })]);
    assert.deepEqual([window.shown.size, window.commits], [0, ["/a"]]);
  });

  for (const [changes, overrides, reason] of [
    [{ rewrites: true }, {}, /plain chat log/],
    [{ live: null }, {}, /cannot tell/],
    [{ phase: "draft" }, {}, /of your own/],
    [{}, { isTrusted: () => false }, /not trusted/],
    [{}, { commit: async () => "No consent." }, /No consent/],
  ]) {
    it(`says why it only suggests: ${reason.source}`, async () => {
      const window = openWindow(COMMIT, overrides);
      await window.report(changes);
      assert.deepEqual(window.commits, []);
      assert.match([...window.shown].join(), new RegExp(`not compacted automatically.*${reason.source}`));
    });
  }
});

describe("a cold cache", () => {
  const COLD = { dueReason: "cold-cache" };

  it("brings no notice, and leaves the one for a full context to come", async () => {
    const window = openWindow({});
    await window.report(COLD);
    assert.equal(window.shown.size, 0);
    await window.report({});
    assert.equal(window.shown.size, 1);
  });

  it("is compacted with `commit`, and brings no notice where it cannot be", async () => {
    const window = openWindow({ whenDue: "commit" });
    await window.report(COLD);
    await window.report({ ...COLD, file: "/b", live: null });
    assert.deepEqual([window.shown.size, window.commits], [0, ["/a"]]);
  });
});

describe("the claim to an offer", () => {
  useScratch();

  it("succeeds once for each expiry of the cache, and once for the fill", async () => {
    const cold = (expiresAt) => ({ ...FULL, dueAt: 70_000, dueReason: "cold-cache", cache: { expiresAt } });
    const full = { ...FULL, dueAt: 70_000, tokens: 71_000 };
    const claims = [];
    for (const status of [cold(1), cold(1), cold(2), full, full]) claims.push(await claimOffer(status));
    assert.deepEqual(claims, [true, false, true, true, false]);
  });
});
