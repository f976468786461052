import assert from "node:assert/strict";

/** Holds the driver's session open as an editor does, over the Agent Client Protocol. Starts one if it has none. */
export async function openEditorSession(driver, args) {
  const editor = driver.converse(args);
  let count = 0;
  const call = async (method, params) => {
    const id = ++count;
    const answer = await editor.ask(
      { jsonrpc: "2.0", id, method, params },
      (event) => event.id === id && !event.method,
    );
    assert.ifError(answer.error);
    return answer.result;
  };
  await call("initialize", { protocolVersion: 1, clientCapabilities: {} });
  const place = { cwd: driver.scratch.workspace, mcpServers: [] };
  if (driver.sessionId) await call("session/load", { ...place, sessionId: driver.sessionId });
  else driver.sessionId = (await call("session/new", place)).sessionId;
  const { sessionId } = driver;
  const prompt = (text) => call("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
  return Object.assign(editor, { call, prompt });
}
