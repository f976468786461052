// The main job, from the installed .vsix with no settings, through to the real agent's next request.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { startRig } from "../support/agents/index.js";
import { assertPaired } from "../support/mock/index.js";
import { assertAbsent, assertOnce, playTurn, stageTurn, wholeOf } from "../support/sessions/real.js";
import { until } from "../support/until.js";
import { startVsCode } from "../support/vscode/index.js";
import { forgetSession } from "../support/vscode/sessions.js";

const WRAPPER = "<previous-context-summary>";

describe("compacting a real Claude Code session in VS Code", () => {
  let rig;
  let window;
  const bytes = () => readFileSync(rig.agent.sessionFile());
  before(async () => {
    rig = await startRig("claude-code");
    window = await startVsCode(rig.scratch);
  });
  after(async () => {
    await window.stop();
    await rig.stop();
  });
  beforeEach(async () => {
    await window.tidy();
    await forgetSession(window, rig);
  });

  async function work() {
    const played = [await playTurn(rig, 1, { steps: 6, calls: 2 }), await playTurn(rig, 2, { steps: 1 })];
    await window.gauge.waitFor();
    return played;
  }

  it("stays out of the way with no session, and says where it looked", async () => {
    await window.command("Compact session");
    assert.match(await window.toast("No session").innerText(), /\.claude\/projects.*\.pi\/agent.*\*\.session\.json/s);
    assert.equal(await window.gauge.count(), 0);
  });

  it("shows the gauge once the agent has worked here, and only opens a preview on a click", async () => {
    await work();
    await window.gauge.getByText(/\d+% · \d+k/).waitFor();
    const tooltip = await (await window.tooltip()).innerText();
    assert.match(
      tooltip,
      /Claude Code · claude-.*Window: .*left before Claude Code compacts by itself.*Not connected/s,
    );

    const before = bytes();
    await window.gauge.click();
    await window.verdict("Pass");
    await window.inspector.getByText("Cut: what follows").waitFor();
    await window.press("Discard");
    await window.page.getByRole("tab", { name: /^Compact:/ }).waitFor({ state: "detached" });
    assert.ok(bytes().equals(before));
  });

  it("gives the agent the summary, the tail and a turn that came before Accept, and everything after Undo", async () => {
    const played = await work();
    await window.command("Compact session");
    await window.verdict("Pass");
    played.push(await playTurn(rig, 3, { steps: 0 }));
    const before = bytes();
    await window.press("Accept");
    await window.outcome(/^Compacted: .* → .* tokens/);
    await window.press("Copy command");
    const command = `claude --resume ${rig.agent.sessionId}`;
    await until(
      "the copied command",
      async () => (await window.page.evaluate(() => navigator.clipboard.readText())) === command,
    );
    await window.gauge.getByText("~").waitFor();
    assert.ok(bytes().subarray(0, before.length).equals(before));

    played.push(await playTurn(rig, 4, { steps: 0 }));
    assertPaired(played[3].request);
    assertOnce(played[3].request, [WRAPPER, ...wholeOf(played[1], played[2])]);
    assertAbsent(played[3].request, played[0].outputs);

    await window.press("Undo");
    await window.outcome("The history is back");
    const { request } = await playTurn(rig, 5, { steps: 0 });
    assertOnce(request, wholeOf(...played));
    assertAbsent(request, [WRAPPER]);
  });

  it("queues a compaction while the agent runs, and applies it when the agent exits", async () => {
    const played = await work();
    const live = await rig.agent.open();
    await window.command("Compact session");
    await window.press("Accept");
    await window.outcome("Queued");
    await window.press("Cancel it");
    await window.press("Accept");
    await window.inspector.getByText("Close the session").waitFor();
    await window.gauge.getByText("queued").waitFor();

    const later = stageTurn(rig, 6, { steps: 0 });
    await live.prompt(later.prompt);
    assertAbsent(rig.mock.lastTurn, [WRAPPER]);
    await live.close();
    await window.outcome("Compacted");
    const { request } = await playTurn(rig, 7, { steps: 0 });
    assertOnce(request, [WRAPPER, ...wholeOf(later)]);
    assertAbsent(request, played[0].outputs);
  });

  it("hands a queued compaction to the running agent once that is connected", async () => {
    const played = await work();
    const live = await rig.agent.open();
    await window.command("Compact session");
    await window.press("Accept");
    await window.press("Connect agent");
    await window.confirm("Connect");
    await window.says("run /reload-plugins");
    assert.equal(await window.inspector.getByRole("button", { name: "Connect agent" }).count(), 0);

    await live.prompt("/reload-plugins");
    await window.outcome("Compacted");
    await live.prompt(stageTurn(rig, 8, { steps: 0 }).prompt);
    assertOnce(rig.mock.lastTurn, [WRAPPER, ...wholeOf(played[1])]);
    assertAbsent(rig.mock.lastTurn, played[0].outputs);
    await live.close();
  });
});
