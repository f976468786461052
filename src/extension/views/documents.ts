// The editors for the person's prose in a summary under review, and for a session's message. The server holds both texts.
import {
  commands,
  Disposable,
  EventEmitter,
  type FileChangeEvent,
  FileSystemError,
  FileType,
  Range,
  TabInputText,
  ThemeColor,
  Uri,
  ViewColumn,
  window,
  workspace,
} from "vscode";
import { MESSAGE_SCHEME, SUMMARY_SCHEME, summaryUri, unpackUri } from "../../protocol/uris.ts";
import type { Server } from "../client/server.ts";

const SAVE_DELAY_MS = 500;
const PLACEHOLDER = "Add what the agent should know, in your own words.";

function refuse(): never {
  throw FileSystemError.NoPermissions();
}

export function registerDocuments(server: Server): Disposable {
  let saving: NodeJS.Timeout | undefined;
  const placeholder = window.createTextEditorDecorationType({
    after: { contentText: PLACEHOLDER, color: new ThemeColor("editorGhostText.foreground"), fontStyle: "italic" },
  });
  const showPlaceholder = () => {
    for (const editor of window.visibleTextEditors.filter(({ document }) => document.uri.scheme === SUMMARY_SCHEME)) {
      editor.setDecorations(placeholder, editor.document.getText() ? [] : [new Range(0, 0, 0, 0)]);
    }
  };
  return Disposable.from(
    placeholder,
    window.onDidChangeVisibleTextEditors(showPlaceholder),
    workspace.registerTextDocumentContentProvider(MESSAGE_SCHEME, {
      provideTextDocumentContent: (uri) => server.request("message", unpackUri(uri.toString())),
    }),
    workspace.registerFileSystemProvider(SUMMARY_SCHEME, {
      onDidChangeFile: new EventEmitter<FileChangeEvent[]>().event,
      watch: () => Disposable.from(),
      stat: ({ path }) => ({ type: path === "/" ? FileType.Directory : FileType.File, ctime: 0, mtime: 0, size: 0 }),
      async readFile(uri) {
        const target = { file: unpackUri(uri.toString()).file };
        const { comparison } = await server.request("act", { target, action: { type: "show" } });
        if (!comparison) throw FileSystemError.FileNotFound("This summary is no longer under review.");
        return Buffer.from(comparison.prose);
      },
      // The server has been sent every change already, and has stored it.
      writeFile() {},
      readDirectory: () => [],
      createDirectory: refuse,
      delete: refuse,
      rename: refuse,
    }),
    // So there is never anything to save, and the editor should not ask.
    workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme !== SUMMARY_SCHEME) return;
      showPlaceholder();
      clearTimeout(saving);
      saving = setTimeout(() => document.isDirty && document.save(), SAVE_DELAY_MS);
    }),
  );
}

export async function openSummary(file: string): Promise<void> {
  const options = { viewColumn: ViewColumn.Beside, preview: false };
  await commands.executeCommand("vscode.open", Uri.parse(summaryUri(file)), options);
}

export async function closeSummary(file: string): Promise<void> {
  const isSummary = (uri: Uri) => uri.toString() === summaryUri(file);
  await workspace.textDocuments.find(({ uri, isDirty }) => isDirty && isSummary(uri))?.save();
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
  await window.tabGroups.close(tabs.filter(({ input }) => input instanceof TabInputText && isSummary(input.uri)));
}
