// Keeps the person's prose the same in its editor and in its review, whichever of the two changes.
import { type Connection, Range, TextDocumentEdit, type TextDocuments, TextEdit } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { coalesce } from "../core/coalesce.ts";
import { explain } from "../core/explain-error.ts";
import type { Span } from "../core/text/spans.ts";
import { summaryUri, unpackUri } from "../protocol/uris.ts";
import type { OpenReviews } from "./open-reviews.ts";

export const findRange = (document: TextDocument, { start, end }: Span): Range =>
  Range.create(document.positionAt(start), document.positionAt(end));

/** The prose never holds the line endings that an editor may prefer. */
const readText = (document: TextDocument): string => document.getText().replaceAll("\r\n", "\n");

/** The smallest single edit that turns one text into another, which keeps the cursor where it is. */
function findEdit(old: string, text: string): TextEdit {
  let [start, tail] = [0, 0];
  while (start < old.length && old[start] === text[start]) start++;
  while (tail < Math.min(old.length, text.length) - start && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const range = findRange(TextDocument.create("", "markdown", 0, old), { start, end: old.length - tail });
  return TextEdit.replace(range, text.slice(start, text.length - tail));
}

interface Sync {
  /** The text that the editor was last asked to show, whose arrival is no edit of the person's. */
  sent?: string;
  /** The editor has keystrokes that the review has not stored, so it must not be overwritten. */
  isAhead: boolean;
  flush(): Promise<void>;
}

/** Gives the function that shows a review's prose in its editor. */
export function syncProse(
  connection: Pick<Connection, "workspace" | "window">,
  documents: Pick<TextDocuments<TextDocument>, "get" | "onDidChangeContent">,
  reviews: Pick<OpenReviews, "find" | "act">,
): (file: string) => Promise<void> {
  const syncs = new WeakMap<TextDocument, Sync>();

  async function showProse(file: string): Promise<void> {
    const proposal = reviews.find(file)?.proposal;
    const document = documents.get(summaryUri(file));
    const sync = document && syncs.get(document);
    if (!proposal || !document || !sync || sync.isAhead) return;
    const { prose = "" } = proposal.edits;
    if (prose.trim() === (sync.sent ?? readText(document)).trim()) return;
    sync.sent = prose;
    // With the version, a keystroke in between makes the edit fail, and that keystroke is then what is stored.
    const { uri, version } = document;
    const edit = TextDocumentEdit.create({ uri, version }, [findEdit(readText(document), prose)]);
    const { applied } = await connection.workspace.applyEdit({ documentChanges: [edit] });
    if (!applied) sync.sent = undefined;
  }

  /** Keystrokes that arrive during a check are checked together. */
  function startSync(document: TextDocument): Sync {
    const { file } = unpackUri(document.uri);
    let failure: string | undefined;
    const sync: Sync = {
      isAhead: false,
      flush: coalesce(async () => {
        const text = readText(document);
        try {
          await reviews.act({ file }, { type: "write", text });
        } catch (error) {
          const message = `Your edit could not be stored. ${explain(error, file)}`;
          if (message !== failure) connection.window.showErrorMessage(message.replaceAll("](", "] ("));
          failure = message;
          return;
        }
        failure = undefined;
        sync.isAhead = readText(document) !== text;
        await showProse(file);
      }),
    };
    syncs.set(document, sync);
    return sync;
  }

  documents.onDidChangeContent(({ document }) => {
    const sync = syncs.get(document) ?? startSync(document);
    const isEcho = readText(document) === sync.sent;
    sync.sent = undefined;
    sync.isAhead ||= !isEcho;
    if (!isEcho) void sync.flush();
  });
  return showProse;
}
