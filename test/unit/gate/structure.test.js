import assert from "node:assert/strict";
import { sumTokens } from "../../../src/core/session/message.ts";
import { prepareGateInput } from "../../../src/engine/propose/gate-input.ts";
import { historyOf, shell, user } from "../facts/support.js";
import { BAKERY, SOUND } from "./support.js";

function judge(history, tail, replacedTokens = sumTokens(history)) {
  const { findings, committable } = prepareGateInput(
    { history, partial: false, pins: [], notes: [] },
    replacedTokens,
    tail,
  ).judge(SOUND);
  return { checks: findings.filter(({ severity }) => severity === "error").map(({ check }) => check), committable };
}

describe("the context after a fold", () => {
  const entries = historyOf(BAKERY, user("What changed?"), shell("git status"));
  const cutAt = (cut) => judge(entries.slice(0, cut), entries.slice(cut));

  it("may start with a prompt or a call", () => {
    for (const cut of [-3, -2]) assert.deepEqual(cutAt(cut), { checks: [], committable: true });
  });

  it("never starts with a result, whoever approves", () => {
    assert.deepEqual(cutAt(-1), { checks: ["broken-context"], committable: false });
  });

  it("never holds a result whose call was folded", () => {
    const [prompt, , result] = entries.slice(-3);
    assert.deepEqual(judge(entries.slice(0, -1), [prompt, result]).checks, ["broken-context"]);
  });

  it("must be smaller than before", () => {
    const size = Math.ceil(SOUND.length / 3.5);
    assert.deepEqual(judge(entries, [], size), { checks: ["no-saving"], committable: true });
    assert.deepEqual(judge(entries, [], size + 1).checks, []);
  });
});
