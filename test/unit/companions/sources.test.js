import assert from "node:assert/strict";
import { join } from "node:path";
import { readTool, recallTool } from "../../../src/companions/pi/recall.ts";
import { continuations } from "../../../src/engine/continue/sources.ts";
import { openReachable } from "../../../src/engine/history.ts";
import { turns, writeSession } from "../../support/sessions/index.js";
import { useScratch } from "../agents/helpers.js";

describe("a continued session's source in another folder", () => {
  const here = useScratch();
  let source;
  let stranger;
  let continued;
  beforeEach(async () => {
    const elsewhere = { home: here.home, workspace: join(here.scratch.root, "other") };
    source = writeSession("codex", elsewhere, [{ prompt: "Count the zebras.", steps: [{ text: "Nine." }] }]);
    stranger = writeSession("codex", elsewhere, turns(1), { number: 2 });
    continued = writeSession("pi", here, turns(1), { number: 3 });
    await continuations.put(continued.file, { file: continued.file, source: source.file });
  });

  it("is within the MCP server's reach, and its neighbours are not", async () => {
    const open = ({ sessionId }) => openReachable({ workspace: here.workspace }, { meta: {}, pid: 0 }, sessionId);
    assert.equal((await open(source)).session.file, source.file);
    await assert.rejects(open(stranger), /is not a session of the workspace/);
  });

  it("can be searched and read with Pi's tools, and its neighbours cannot", async () => {
    const [header, ...entries] = continued.records();
    const sessionManager = {
      getSessionFile: () => continued.file,
      getHeader: () => header,
      getEntries: () => entries,
      getLeafId: () => entries.at(-1).id,
    };
    const call = async (tool, args) => (await tool.execute("", args, null, null, { sessionManager })).content[0].text;
    const session = source.sessionId;
    const [, line] = (await call(recallTool("recall"), { query: "zebras", session })).match(/line (\d+), user/);
    assert.match(await call(readTool, { line, session }), /Count the zebras/);
    await assert.rejects(call(readTool, { line, session: stranger.sessionId }), /does not continue/);
  });
});
