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
  const at = (text) => document.positionAt(document.getText().lastIndexOf(text) + 2);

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

  it("opens the inspector and the summary's editor for a session's URI", async () => {
    await edit();
    assert.match(document.getText(), /^<previous-context-summary>.*Task 3/s);
    assert.ok(window.tabGroups.all.some(({ tabs }) => tabs.some(({ label }) => label.startsWith("Compact: Task 1"))));
  });

  it("gives a quotation's source on hover, and goes to it", async () => {
    await edit();
    const ask = (provider) =>
      commands.executeCommand(`vscode.execute${provider}Provider`, document.uri, at("Task 3: find"));
    const [hover] = await until("a hover", async () => (await ask("Hover"))[0]?.contents);
    assert.match(hover.value.replaceAll("&nbsp;", " "), /From turn 3 .*you/);
    assert.ok(!hover.isTrusted);
    const [{ uri }] = await ask("Definition");
    assert.equal(
      (await workspace.openTextDocument(uri)).getText(),
      "Task 3: find out why the search page shows the wrong total.",
    );
  });

  it("warns of a deleted fact, and restores it by a quick fix", async () => {
    await edit();
    const original = document.getText();
    const deletion = new WorkspaceEdit();
    deletion.delete(document.uri, document.lineAt(at("Task 3: find").line).rangeIncludingLineBreak);
    await workspace.applyEdit(deletion);
    await until("the warning", () => findings().includes("missing-fact"));

    const fixes = await commands.executeCommand(
      "vscode.executeCodeActionProvider",
      document.uri,
      new Range(0, 0, 0, 1),
    );
    await workspace.applyEdit(fixes.find(({ title }) => title.startsWith("Restore “Task 3")).edit);
    await until("no finding", () => findings().length === 0);
    assert.equal(document.getText(), original);
  });

  it("undoes an agent's compaction by command", async () => {
    session.compact("ok");
    await commands.executeCommand("foldcheck.undo", session.file);
    assert.ok(session.records().some(({ foldcheck }) => foldcheck?.undoes));
  });
});
