// `npm run screenshots`: takes the pictures in docs/images from the packaged extension, on the demo.
import { join } from "node:path";
import { makeScratch } from "../test/support/scratch.js";
import { startVsCode } from "../test/support/vscode/index.js";
import { writeDemo } from "./demo/index.js";
import { root } from "./tools/install.js";
import { continueIsolated } from "./tools/isolated.js";
import { prepareEditor } from "./tools/vscode.js";

const SETTLE_MS = 2000;

continueIsolated(prepareEditor);
const scratch = makeScratch();
const { workspace: folder, claude } = writeDemo({ home: scratch.home, workspace: join(scratch.root, "ridebill") });
const window = await startVsCode(scratch, { folder, settings: { "foldcheck.whenDue": "nothing" } });
const { page } = window;

async function take(name, part = page) {
  await page.waitForTimeout(SETTLE_MS);
  await part.screenshot({ path: join(root, "docs/images", `${name}.png`) });
  console.log(`docs/images/${name}.png`);
}

await window.gauge.waitFor();
await window.command("View: Close Primary Side Bar");
await window.command("Compact session");
await window.verdict("Pass");
await window.inspector.locator(".row.group.removed").last().hover();
await take("inspector");

await window.command("Search this session");
await window.answer("family accounts");
await window.pick("you · line");
await window.inspector.locator(".history .row.selected").waitFor();
await page.mouse.move(0, 0);
await take("history");
await window.command("View: Close Editor");

await window.press("Context");
await take("context");
await window.press("Messages");

await window.press("Edit");
await window.strike("Always write the failing test");
await window.addLine("The retry logic now lives in src/gateway/retry.js.");
await window.says("1 claim to check");
await take("editing");
await window.press("Restore all");
await window.press("Drop claim");
await window.verdict("Pass");

// Claude Code announces each of its processes, and this one stands in for it.
const { pid } = scratch.spawn("sleep", ["600"], { stdio: "ignore" });
scratch.write(join(scratch.home, ".claude/sessions", `${pid}.json`), { pid, sessionId: claude.sessionId });
await window.press("Accept");
await window.outcome("Queued");
await take("queued", window.inspector.locator(".done"));
await window.press("Cancel it");
await window.tidy();

await window.theme("light");
await window.command("Focus on Sessions View");
await page.getByRole("treeitem", { name: /Dock report/ }).click();
await page.getByRole("treeitem", { name: /Compacted by Pi/ }).click();
await window.verdict("Fail");
await page.mouse.move(0, 0);
await take("audit");
await window.stop();
process.exit(0);
