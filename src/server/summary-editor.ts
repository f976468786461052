// The language features of the person's prose: the gate's findings, their evidence, and a quick fix.
import {
  type CodeAction,
  type Connection,
  type Diagnostic,
  DiagnosticSeverity,
  Range,
  TextDocuments,
  TextEdit,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { oneLine } from "../core/format.ts";
import type { Proposal } from "../engine/compact.ts";
import { messageUri, summaryUri, unpackUri } from "../protocol/uris.ts";
import type { OpenReviews } from "./open-reviews.ts";
import { findRange, syncProse } from "./summary-sync.ts";

/** The findings about the person's own sentences, placed in the prose as it was judged. */
function listDiagnostics({ edits: { prose = "" }, summary, judgement, plan }: Proposal): Diagnostic[] {
  const document = TextDocument.create("", "markdown", 0, prose);
  const place = summary.indexOf(`\n${prose.trim()}\n`) + 1;
  return judgement.findings.flatMap(({ check, severity, message, advice, evidence, span }) => {
    if (!span || span.start < place) return [];
    const sentence = summary.slice(span.start, span.end);
    // The prose does not stand in the summary as it is if a part of it was struck out or masked.
    const start = prose.indexOf(sentence, place ? span.start - place : 0);
    if (start < 0) return [];
    const source = evidence?.source;
    const location = source && {
      uri: messageUri(plan.session.file, source.entryId, source.line),
      range: Range.create(0, 0, 0, 0),
    };
    return {
      range: findRange(document, { start, end: start + sentence.length }),
      severity: severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
      code: check,
      source: "Foldcheck",
      message: [message, advice].filter(Boolean).join("\n"),
      relatedInformation: location && [{ location, message: `In the history: “${oneLine(evidence.text, 200)}”` }],
    };
  });
}

export function serveEditing(connection: Connection, reviews: OpenReviews): void {
  const documents = new TextDocuments(TextDocument);
  const diagnose = (uri: string): Diagnostic[] => {
    const proposal = documents.get(uri) && reviews.find(unpackUri(uri).file)?.proposal;
    return proposal ? listDiagnostics(proposal) : [];
  };
  const showProse = syncProse(connection, documents, reviews);
  reviews.onChange = async ({ file }) => {
    const uri = summaryUri(file);
    void connection.sendDiagnostics({ uri, diagnostics: diagnose(uri) });
    await showProse(file);
  };
  documents.onDidClose(({ document: { uri } }) => connection.sendDiagnostics({ uri, diagnostics: [] }));
  connection.onCodeAction(({ textDocument: { uri }, range: { start, end } }): CodeAction[] =>
    diagnose(uri)
      .filter(({ range }) => range.start.line <= end.line && range.end.line >= start.line)
      .map(({ range }) => ({
        title: "Drop this claim",
        kind: "quickfix",
        edit: { changes: { [uri]: [TextEdit.del(range)] } },
      })),
  );
  documents.listen(connection);
  connection.listen();
}
