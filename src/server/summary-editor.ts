// The language features of a summary under review: diagnostics, quick fixes, hover, links and go to source.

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
  TextEdit,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Fact } from "../core/facts/fact.ts";
import { oneLine } from "../core/format.ts";
import type { Finding } from "../core/gate/judgement.ts";
import { lineReferences } from "../core/record/references.ts";
import { restoreFacts } from "../core/summary/restore.ts";
import type { BaseReview, Proposal } from "../engine/compact.ts";
import { historyLink, messageUri, summaryUri, unpackUri } from "../protocol/uris.ts";
import type { OpenReviews } from "./open-reviews.ts";
import { documents, editTo, rangeOf, syncSummaries } from "./summary-sync.ts";
import { fullText, labelOf } from "./views/labels.ts";

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};
const TOP = Range.create(0, 0, 0, 200);

/** Positions come from the judged text, which can be a keystroke behind the editor's. */
const judged = ({ summary }: Proposal): TextDocument => TextDocument.create("", "markdown", 0, summary);

function diagnosticOf(
  document: TextDocument,
  { check, severity, message, advice, evidence, span }: Finding,
): Diagnostic {
  const nearest = evidence && `In the history: “${oneLine(evidence.text, 200)}”`;
  const range = span ? rangeOf(document, span) : TOP;
  return {
    range,
    severity: SEVERITIES[severity],
    code: check,
    source: "Foldcheck",
    message: [message, nearest, advice].filter(Boolean).join("\n"),
  };
}

function sendDiagnostics(connection: Connection, { file, proposal }: BaseReview): void {
  const uri = summaryUri(file);
  const document = proposal && documents.get(uri) && judged(proposal);
  const diagnostics = document ? proposal.judgement.findings.map((finding) => diagnosticOf(document, finding)) : [];
  void connection.sendDiagnostics({ uri, diagnostics });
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
  const proposalAt = (uri: string) => reviews.find(unpackUri(uri).file)?.proposal;

  /** The message behind the quotation, path or claim under the cursor. */
  function sourceAt({ textDocument, position }: TextDocumentPositionParams) {
    const proposal = proposalAt(textDocument.uri);
    if (!proposal) return undefined;
    const offset = judged(proposal).offsetAt(position);
    const { facts, findings } = proposal.judgement;
    const spans = [...facts.map(({ fact, span }) => ({ fact, span, source: fact.source })), ...findings];
    const hit = spans.find(({ span, source }) => source && span && span.start <= offset && offset <= span.end);
    const { session } = proposal.plan;
    const entry = session.history.find(({ id }) => id === hit?.source?.entryId);
    return hit && entry && { session, entry, turn: hit.source?.turn, fact: "fact" in hit ? hit.fact : undefined };
  }

  const showText = syncSummaries(connection, reviews);
  reviews.onChange = async (review) => {
    sendDiagnostics(connection, review);
    await showText(review);
  };
  documents.onDidClose(({ document: { uri } }) => connection.sendDiagnostics({ uri, diagnostics: [] }));

  connection.onCodeAction(async ({ textDocument: { uri }, range }) => {
    const proposal = proposalAt(uri);
    return proposal ? quickFixes(uri, proposal, range) : [];
  });
  connection.onHover(async (params) => {
    const source = sourceAt(params);
    if (!source) return null;
    const value = `From turn ${source.turn} (${labelOf(source.entry)}):\n\n${oneLine(fullText(source.entry), 500)}`;
    return { contents: { kind: "plaintext", value } };
  });
  connection.onDefinition(async (params): Promise<Location[]> => {
    const source = sourceAt(params);
    if (!source) return [];
    const { session, entry, fact } = source;
    const range = Range.create(0, 0, 0, 0);
    const path = fact?.kind === "file" && resolve(session.cwd ?? ".", fact.text);
    const file = path && existsSync(path) ? [{ uri: pathToFileURL(path).href, range }] : [];
    return [{ uri: messageUri(session.file, entry.id, entry.line), range }, ...file];
  });
  connection.onDocumentLinks(({ textDocument: { uri } }) => {
    const document = documents.get(uri);
    if (!document) return [];
    return lineReferences(document.getText()).map((reference) => ({
      range: rangeOf(document, reference),
      target: historyLink(unpackUri(uri).file, reference.line),
      tooltip: "Open in the history",
    }));
  });
  connection.onInitialize(() => ({
    capabilities: {
      textDocumentSync: TextDocumentSyncKind.Incremental,
      codeActionProvider: { codeActionKinds: ["quickfix"] },
      hoverProvider: true,
      documentLinkProvider: {},
      definitionProvider: true,
    },
  }));
  documents.listen(connection);
  connection.listen();
}
