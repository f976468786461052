// The installed .vsix in a real VS Code.
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startVsCode } from "../../test/support/vscode/index.js";
import { VSIX } from "../../test/support/vscode/profile.js";
import { median } from "../eval/shared.js";
import { ms, report } from "./measure.js";
import { appendTurn } from "./sessions.js";

const SETTLE_MS = 5000;

/** VS Code's own figure, which covers loading the code and `activate`. */
async function activationMs(window) {
  await window.reload();
  await window.gauge.waitFor();
  await window.command("Developer: Show Running Extensions");
  const row = window.page.locator(".runtime-extensions-editor .monaco-list-row", { hasText: "Foldcheck" });
  const [, time] = (await row.innerText()).match(/Activation: (\d+)ms/);
  await window.command("View: Close All Editors");
  return Number(time);
}

async function appendMs(window, session) {
  const watch = await window.gauge.evaluateHandle((gauge) => ({
    changedAt: new Promise((resolve) => {
      new MutationObserver(() => resolve(Date.now())).observe(gauge, { subtree: true, childList: true });
    }),
  }));
  await sleep(200);
  const start = Date.now();
  appendTurn(session);
  return (await watch.evaluate(({ changedAt }) => changedAt)) - start;
}

async function medianOf(count, measure) {
  const figures = [];
  while (figures.length < count) figures.push(await measure());
  return median(figures);
}

export default async function run({ scratch, large }) {
  const window = await startVsCode(scratch, { settings: { "foldcheck.whenDue": "nothing" } });
  await window.gauge.waitFor();
  report("activation, by VS Code's own count", ms(await medianOf(5, () => activationMs(window))));
  await sleep(SETTLE_MS);
  report("append to status bar, on 100 MB", ms(await medianOf(15, () => appendMs(window, large))), "under 100 ms");
  report("size of the .vsix", `${(statSync(VSIX).size / 1e6).toFixed(2)} MB`);
  await window.stop();
}
