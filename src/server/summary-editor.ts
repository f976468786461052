// The language features of a summary under review: diagnostics, quick fixes, hover and go to source.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import {
  type CodeAction,
  type Connection,
  type Diagnostic,
  DiagnosticSeverity,
  type Location,
  Range,
  type TextDocumentPositionParams,
  TextDocumentSyncKind,
  TextDocuments,
  TextEdit,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { coalesce } from "../core/coalesce.ts";
import type { Fact } from "../core/facts/fact.ts";
import { oneLine } from "../core/format.ts";
import type { Finding, Span } from "../core/gate/judgement.ts";
import { restoreFacts } from "../core/summary/restore.ts";
import type { Proposal } from "../engine/propose/proposal.ts";
import { messageUri, summaryUri, unpackUri } from "../protocol/uris.ts";
import type { OpenReviews } from "./open-reviews.ts";
import type { Review } from "./review.ts";
import { fullText, labelOf } from "./views/labels.ts";

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};
const TOP = Range.create(0, 0, 0, 200);

const documents = new TextDocuments(TextDocument);
const rangeOf = (document: TextDocument, { start, end }: Span): Range =>
  Range.create(document.positionAt(start), document.positionAt(end));

/** The summary never holds the line endings that an editor may prefer. */
const textOf = (document: TextDocument): string => document.getText().replaceAll("\r\n", "\n");

/** Positions come from the judged text, which can be a keystroke behind the editor's. */
const judged = ({ summary }: Proposal): TextDocument => TextDocument.create("", "markdown", 0, summary);

/** The smallest single edit that turns one text into another, which keeps the cursor where it is. */
function editTo(document: TextDocument, text: string): TextEdit {
  const old = document.getText();
  let [start, tail] = [0, 0];
  while (start < old.length && old[start] === text[start]) start++;
  while (tail < Math.min(old.length, text.length) - start && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return TextEdit.replace(rangeOf(document, { start, end: old.length - tail }), text.slice(start, text.length - tail));
}

function diagnosticOf(document: TextDocument, { check, severity, message, span }: Finding): Diagnostic {
  const range = span ? rangeOf(document, span) : TOP;
  return { range, severity: SEVERITIES[severity], code: check, source: "Foldcheck", message };
}

export function sendDiagnostics(connection: Connection, { file, proposal }: Review): void {
  const uri = summaryUri(file);
  const document = proposal && documents.get(uri) && judged(proposal);
  const diagnostics = document ? proposal.judgement.findings.map((finding) => diagnosticOf(document, finding)) : [];
  void connection.sendDiagnostics({ uri, diagnostics });
}

export async function showText(connection: Connection, file: string, text: string): Promise<void> {
  const document = documents.get(summaryUri(file));
  if (!document || textOf(document) === text) return;
  const edit = editTo(TextDocument.create("", "markdown", 0, textOf(document)), text);
  await connection.workspace.applyEdit({ changes: { [document.uri]: [edit] } });
}

function quickFixes(uri: string, proposal: Proposal, within: Range): CodeAction[] {
  const { summary, judgement, plan } = proposal;
  const document = judged(proposal);
  const fix = (title: string, edit: TextEdit): CodeAction => ({
    title,
    kind: "quickfix",
    edit: { changes: { [uri]: [edit] } },
  });
  const restore = (title: string, facts: Fact[]) =>
    fix(title, editTo(document, restoreFacts(summary, facts, plan.facts)));
  const here = judgement.findings.filter((finding) => {
    const { start, end } = diagnosticOf(document, finding).range;
    return start.line <= within.end.line && end.line >= within.start.line;
  });
  const factsOf = (findings: Finding[]) => plan.facts.filter(({ id }) => findings.some(({ factId }) => factId === id));
  const [lostHere, lost] = [factsOf(here), factsOf(judgement.findings)];
  return [
    ...here.flatMap(({ drop }) => (drop ? fix("Drop this claim", TextEdit.del(rangeOf(document, drop))) : [])),
    ...(lostHere.length && lost.length > 1 ? [restore(`Restore all ${lost.length} missing facts`, lost)] : []),
    ...lostHere.slice(0, 10).map((fact) => restore(`Restore “${oneLine(fact.text, 60)}”`, [fact])),
  ];
}

export function serveEditing(connection: Connection, reviews: OpenReviews): void {
  const proposalAt = async (uri: string) => (await reviews.review(unpackUri(uri).file)).proposal;

  /** The message behind the quotation, path or claim under the cursor. */
  async function sourceAt({ textDocument, position }: TextDocumentPositionParams) {
    const proposal = await proposalAt(textDocument.uri);
    if (!proposal) return undefined;
    const offset = judged(proposal).offsetAt(position);
    const { facts, findings } = proposal.judgement;
    const spans = [...facts.map(({ fact, span }) => ({ fact, span, source: fact.source })), ...findings];
    const hit = spans.find(({ span, source }) => source && span && span.start <= offset && offset <= span.end);
    const { session } = proposal.plan;
    const entry = session.history.find(({ id }) => id === hit?.source?.entryId);
    return hit && entry && { session, entry, turn: hit.source?.turn, fact: "fact" in hit ? hit.fact : undefined };
  }

  // Keystrokes that arrive during a check are checked together.
  const changed = new Set<TextDocument>();
  const check = coalesce(async () => {
    for (const document of changed) {
      changed.delete(document);
      const { file } = unpackUri(document.uri);
      await reviews.act({ file }, { type: "write", text: textOf(document) }).catch(() => {});
    }
  });
  documents.onDidChangeContent(({ document }) => {
    changed.add(document);
    void check();
  });
  documents.onDidClose(({ document: { uri } }) => connection.sendDiagnostics({ uri, diagnostics: [] }));

  connection.onCodeAction(async ({ textDocument: { uri }, range }) => {
    const proposal = await proposalAt(uri);
    return proposal ? quickFixes(uri, proposal, range) : [];
  });
  connection.onHover(async (params) => {
    const source = await sourceAt(params);
    if (!source) return null;
    const value = `From turn ${source.turn} (${labelOf(source.entry)}):\n\n${oneLine(fullText(source.entry), 500)}`;
    return { contents: { kind: "plaintext", value } };
  });
  connection.onDefinition(async (params): Promise<Location[]> => {
    const source = await sourceAt(params);
    if (!source) return [];
    const { session, entry, fact } = source;
    const range = Range.create(0, 0, 0, 0);
    const path = fact?.kind === "file" && resolve(session.cwd ?? ".", fact.text);
    const file = path && existsSync(path) ? [{ uri: pathToFileURL(path).href, range }] : [];
    return [{ uri: messageUri(session.file, entry.id, entry.line), range }, ...file];
  });
  connection.onInitialize(() => ({
    capabilities: {
      textDocumentSync: TextDocumentSyncKind.Incremental,
      codeActionProvider: { codeActionKinds: ["quickfix"] },
      hoverProvider: true,
      definitionProvider: true,
    },
  }));
  documents.listen(connection);
  connection.listen();
}
