import assert from "node:assert/strict";
import { setImmediate as settle } from "node:timers/promises";
import { TextDocument } from "vscode-languageserver-textdocument";
import { summaryUri } from "../../src/protocol/uris.ts";
import { syncProse } from "../../src/server/summary-sync.ts";

const FILE = "/srv/session.jsonl";

/** An editor and a review. `hold` keeps either from answering until the function that it gives is called. */
function connect() {
  const document = TextDocument.create(summaryUri(FILE), "markdown", 1, "");
  const edits = {};
  const held = {};
  const rig = { writes: [], errors: [], edits, text: () => document.getText() };
  let onChange;
  rig.type = (text) => onChange({ document: TextDocument.update(document, [{ text }], document.version + 1) });
  rig.hold = (side) => {
    let release;
    held[side] = new Promise((resolve) => {
      release = resolve;
    });
    return async () => {
      release();
      await settle();
    };
  };
  async function applyEdit({ documentChanges: [{ textDocument, edits }] }) {
    await held.editor;
    const applied = textDocument.version === document.version;
    if (applied) rig.type(TextDocument.applyEdits(document, edits));
    return { applied };
  }
  async function act(_, { text }) {
    await held.review;
    if (rig.failure) throw rig.failure;
    rig.writes.push(text);
    edits.prose = text.trim() ? text : undefined;
    await rig.show(FILE);
  }
  rig.show = syncProse(
    { workspace: { applyEdit }, window: { showErrorMessage: (message) => rig.errors.push(message) } },
    {
      get: () => document,
      onDidChangeContent(listener) {
        onChange = listener;
      },
    },
    { find: () => ({ proposal: { edits } }), act },
  );
  rig.enter = async (text) => {
    rig.type(text);
    await settle();
  };
  return rig;
}

describe("the prose's editor", () => {
  it("stores keystrokes that come during a check together, and is not overwritten meanwhile", async () => {
    const rig = connect();
    const release = rig.hold("review");
    for (const text of ["A", "As", "Ask"]) await rig.enter(text);
    await release();
    assert.deepEqual([rig.writes, rig.text()], [["A", "Ask"], "Ask"]);
  });

  it("shows a change made elsewhere, and does not take it for typing", async () => {
    const rig = connect();
    await rig.enter("Ask Finance. All tests pass.");
    rig.edits.prose = "Ask Finance.";
    await rig.show(FILE);
    await settle();
    assert.deepEqual([rig.text(), rig.writes.length], ["Ask Finance.", 1]);
  });

  it("lets a keystroke win over a change that crosses it", async () => {
    const rig = connect();
    await rig.enter("Ask");
    const release = rig.hold("editor");
    rig.edits.prose = "Other";
    void rig.show(FILE);
    await rig.enter("Ask Finance");
    await release();
    assert.deepEqual([rig.text(), rig.edits.prose], ["Ask Finance", "Ask Finance"]);
  });

  it("leaves blank lines and the editor's line endings alone", async () => {
    const rig = connect();
    await rig.enter("\r\n");
    assert.equal(rig.text(), "\r\n");
    await rig.enter("One.\r\nTwo.");
    assert.deepEqual([rig.text(), rig.edits.prose], ["One.\r\nTwo.", "One.\nTwo."]);
  });

  it("keeps a text that cannot be stored, says so once, and stores it with the next keystroke", async () => {
    const rig = connect();
    rig.failure = new Error("The disk is full.");
    for (const text of ["A", "Ask"]) await rig.enter(text);
    await rig.show(FILE);
    assert.deepEqual([rig.text(), rig.errors.length], ["Ask", 1]);
    rig.failure = undefined;
    await rig.enter("Ask.");
    assert.equal(rig.edits.prose, "Ask.");
  });
});
