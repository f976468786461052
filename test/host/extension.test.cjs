// Runs inside the extension host, and uses the extension as another extension would: through commands and editors.
const assert = require("node:assert/strict");
const { commands, extensions, languages, Range, Uri, window, workspace, WorkspaceEdit } = require("vscode");

const place = { home: process.env.FOLDCHECK_TEST_HOME, workspace: process.env.FOLDCHECK_TEST_WORKSPACE };

describe("the extension in its host", () => {
  let until;
  let session;
  let document;
  const extension = () => extensions.getExtension("foldcheck.foldcheck");
  const findings = () => languages.getDiagnostics(document.uri).map(({ code }) => code);

  before(async () => {
    ({ until } = await import("../support/until.js"));
    await extension().activate();
  });
  beforeEach(async () => {
    const { turns, writeSession } = await import("../support/sessions/index.js");
    session = writeSession("claude-code", place, turns(12), { number: (session?.number ?? 0) + 1 });
  });

  async function edit() {
    const earlier = new Set(workspace.textDocuments);
    await commands.executeCommand("foldcheck.editSummary", Uri.file(session.file));
    document = await until("the editor", () =>
      workspace.textDocuments.find((each) => each.uri.scheme === "foldcheck-summary" && !earlier.has(each)),
    );
  }

  it("registers every command of its manifest", async () => {
    const declared = extension().packageJSON.contributes.commands.map(({ command }) => command);
    const registered = await commands.getCommands();
    assert.deepEqual(
      declared.filter((command) => !registered.includes(command)),
      [],
    );
  });

  it("runs where the sessions are, and lets no workspace choose an endpoint or a command", () => {
    const { extensionKind, contributes } = extension().packageJSON;
    assert.deepEqual(extensionKind, ["workspace"]);
    const settings = Object.assign({}, ...contributes.configuration.map(({ properties }) => properties));
    for (const name of ["summarizer", "brief", "openai.baseUrl"]) {
      assert.equal(settings[`foldcheck.${name}`].scope, "application");
    }
    assert.equal(settings["foldcheck.claude.command"].scope, "machine");
    assert.equal(settings["foldcheck.agentFolders"].scope, "machine");
  });

  it("opens the inspector and an editor for the person's words for a session's URI", async () => {
    await edit();
    assert.equal(document.getText(), "");
    assert.ok(window.tabGroups.all.some(({ tabs }) => tabs.some(({ label }) => label.startsWith("Compact: Task 1"))));
  });

  it("doubts an invented sentence there, and drops it by a quick fix", async () => {
    await edit();
    const note = "Leave the refunds as they are.\n";
    const typing = new WorkspaceEdit();
    typing.insert(document.uri, document.positionAt(0), `${note}The agent rewrote src/payments/gateway.js to retry.`);
    await workspace.applyEdit(typing);
    await until("the doubt", () => findings().length);

    const [fix] = await commands.executeCommand(
      "vscode.executeCodeActionProvider",
      document.uri,
      new Range(1, 0, 1, 1),
    );
    await workspace.applyEdit(fix.edit);
    await until("no finding", () => findings().length === 0);
    assert.equal(document.getText(), note);
  });

  it("undoes an agent's compaction by command", async () => {
    session.compact("ok");
    await commands.executeCommand("foldcheck.undo", session.file);
    assert.ok(session.records().some(({ foldcheck }) => foldcheck?.undoes));
  });
});
