import assert from "node:assert/strict";
import axe from "axe-core";

/** Runs axe on the webview that is showing. */
export async function assertAccessible(window) {
  const frame = await (await window.inspector.locator("body").elementHandle()).ownerFrame();
  await frame.evaluate(axe.source);
  const { violations, passes } = await frame.evaluate(() => globalThis.axe.run());
  assert.ok(passes.length > 5);
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id} ${node.target} ${node.failureSummary}`),
  );
  assert.deepEqual(found, []);
}
