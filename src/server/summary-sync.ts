// Keeps a summary's editor and its review at the same text, whichever of the two changes.
import { type Connection, Range, TextDocumentEdit, TextDocuments, TextEdit } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { coalesce } from "../core/coalesce.ts";
import { explain } from "../core/explain-error.ts";
import type { Span } from "../core/text/spans.ts";
import type { BaseReview } from "../engine/compact.ts";
import { summaryUri, unpackUri } from "../protocol/uris.ts";
import type { OpenReviews } from "./open-reviews.ts";

export const documents = new TextDocuments(TextDocument);

export const rangeOf = (document: TextDocument, { start, end }: Span): Range =>
  Range.create(document.positionAt(start), document.positionAt(end));

/** The summary never holds the line endings that an editor may prefer. */
const textOf = (document: TextDocument): string => document.getText().replaceAll("\r\n", "\n");

/** The smallest single edit that turns one text into another, which keeps the cursor where it is. */
export function editTo(document: TextDocument, text: string): TextEdit {
  const old = document.getText();
  let [start, tail] = [0, 0];
  while (start < old.length && old[start] === text[start]) start++;
  while (tail < Math.min(old.length, text.length) - start && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return TextEdit.replace(rangeOf(document, { start, end: old.length - tail }), text.slice(start, text.length - tail));
}

interface Sync {
  /** The editor's text when the review last heard of it. */
  known?: string;
  /** The text that the editor was last asked to show, whose arrival is no edit of the person's. */
  sent?: string;
  /** Keystrokes are on their way to the review, so the editor is ahead of it. */
  isAhead: boolean;
  flush(): Promise<void>;
}

/** Gives the function that shows a review's text in its editor. */
export function syncSummaries(connection: Connection, reviews: OpenReviews): (review: BaseReview) => Promise<void> {
  const syncs = new WeakMap<TextDocument, Sync>();

  async function showText({ file, proposal }: BaseReview): Promise<void> {
    const document = documents.get(summaryUri(file));
    const sync = document && syncs.get(document);
    if (!proposal || !document || !sync || sync.isAhead) return;
    if (proposal.summary === (sync.sent ?? sync.known)) return;
    sync.sent = proposal.summary;
    const edit = editTo(TextDocument.create("", "markdown", 0, textOf(document)), proposal.summary);
    // With the version, a keystroke in between makes the edit fail, and that keystroke then leads to another try.
    const documentChanges = [TextDocumentEdit.create({ uri: document.uri, version: document.version }, [edit])];
    const { applied } = await connection.workspace.applyEdit({ documentChanges });
    if (!applied) sync.sent = undefined;
  }

  /** Keystrokes that arrive during a check are checked together. */
  function startSync(document: TextDocument): Sync {
    const { file } = unpackUri(document.uri);
    let failure: string | undefined;
    const sync: Sync = {
      isAhead: false,
      flush: coalesce(async () => {
        const text = textOf(document);
        try {
          await reviews.act({ file }, { type: "write", text, before: sync.known });
          failure = undefined;
        } catch (error) {
          const message = `Your edit could not be stored. ${explain(error, file)}`;
          if (message !== failure) connection.window.showErrorMessage(message.replaceAll("](", "] ("));
          failure = message;
        }
        sync.known = text;
        sync.isAhead = textOf(document) !== text;
        const review = reviews.find(file);
        if (review && !failure) await showText(review);
      }),
    };
    syncs.set(document, sync);
    return sync;
  }

  documents.onDidChangeContent(({ document }) => {
    const sync = syncs.get(document) ?? startSync(document);
    const isEcho = textOf(document) === sync.sent;
    if (isEcho) sync.known = sync.sent;
    sync.sent = undefined;
    sync.isAhead ||= !isEcho;
    if (!isEcho) void sync.flush();
  });
  return showText;
}
