// A running Pi with its companion, and the inspector beside it.
import assert from "node:assert/strict";
import { auditOf, playLive, SOUND_PROSE } from "../support/agents/companion.js";
import { startRig } from "../support/agents/index.js";
import { assertAbsent, assertOnce, wholeOf } from "../support/sessions/real.js";
import { startVsCode } from "../support/vscode/index.js";

const WRAPPER = "<previous-context-summary>";

describe("a connected Pi in VS Code", () => {
  let rig;
  let window;
  before(async () => {
    rig = await startRig("pi");
    window = await startVsCode(rig.scratch, { settings: { "foldcheck.review.enabled": true } });
  });
  after(async () => {
    await window.stop();
    await rig.stop();
  });

  it("is protected after Connect agent, takes a compaction from Accept, and has its own one reviewed", async () => {
    await window.command("Connect agent");
    await window.pick("Pi");
    await window.confirm("Connect");
    await window.toast("Pi").waitFor();
    const live = await rig.agent.open();
    const played = [await playLive(rig, live, 1, { steps: 8, calls: 2 }), await playLive(rig, live, 2, { steps: 1 })];
    await window.gauge.waitFor();
    await window.tidy();
    assert.match(await (await window.tooltip()).innerText(), /Pi · .*running.*checked before it is used/s);

    await window.command("Compact session");
    await window.verdict("Pass");
    await window.press("Accept");
    await window.outcome("Compacted");
    const { request } = await playLive(rig, live, 3);
    assertOnce(request, [WRAPPER, ...wholeOf(played[1])]);
    assertAbsent(request, played[0].outputs);

    await window.tidy();
    await playLive(rig, live, 4, { steps: 12, calls: 2 });
    rig.mock.defaults = { summary: SOUND_PROSE };
    const compacting = live.call({ type: "compact" });
    await window.inspector.getByText("Pi is waiting for your review").waitFor();
    await window.verdict("Pass");
    assert.deepEqual(await auditOf(rig), ["foldcheck pass"]);
    await window.press("Accept");
    await window.outcome("Handed to the agent");
    await compacting;
    assertOnce((await playLive(rig, live, 5)).request, [WRAPPER, SOUND_PROSE]);
  });
});
