// An editor tab that holds our page, and the messages to and from it.
import { randomUUID } from "node:crypto";
import { type ExtensionContext, Uri, ViewColumn, type WebviewPanel, window } from "vscode";
import type { Question, RowsAnswer } from "../../protocol/rows.ts";
import type { FromWebview, Request, Shown, Target } from "../../protocol/view.ts";
import { showError } from "./messages.ts";

export interface PanelEvents {
  /** VS Code has brought the tab back after a reload. */
  onRestore(target: Target): unknown;
  onClose(): unknown;
  onQuestion(question: Question): Promise<RowsAnswer>;
  onRequest(request: Request): Promise<unknown>;
}

export class Panel {
  /** What the page shows, kept for when it loads. */
  shown?: Shown;
  private panel?: WebviewPanel;
  private readonly viewType: string;
  private readonly extension: Uri;
  private readonly events: PanelEvents;

  constructor(context: ExtensionContext, viewType: string, events: PanelEvents) {
    this.viewType = viewType;
    this.extension = context.extensionUri;
    this.events = events;
    const deserializeWebviewPanel = async (panel: WebviewPanel, target: Target | undefined) => {
      if (this.panel || !target?.file) return void panel.dispose();
      this.adopt(panel);
      void events.onRestore(target);
    };
    context.subscriptions.push(window.registerWebviewPanelSerializer(viewType, { deserializeWebviewPanel }));
  }

  get isVisible(): boolean {
    return !!this.panel?.visible;
  }

  /** Opens the tab, or brings it to the front. */
  reveal(): void {
    const options = { retainContextWhenHidden: true };
    if (this.panel) this.panel.reveal();
    else this.adopt(window.createWebviewPanel(this.viewType, "Foldcheck", ViewColumn.Active, options));
  }

  show(shown: Shown, title?: string): void {
    if (!this.panel) return;
    if (title) this.panel.title = title;
    this.shown = shown;
    void this.panel.webview.postMessage(shown);
  }

  close(): void {
    this.panel?.dispose();
  }

  private adopt(panel: WebviewPanel): void {
    this.panel = panel;
    panel.webview.onDidReceiveMessage((message) => this.handle(message).catch(showError));
    panel.onDidDispose(() => {
      [this.panel, this.shown] = [undefined, undefined];
      void this.events.onClose();
    });
    loadPage(panel, this.extension);
  }

  private async handle(message: FromWebview): Promise<unknown> {
    if (message.type === "ready") return this.shown && this.show(this.shown);
    if (message.type !== "rows" && message.type !== "locate") return this.events.onRequest(message);
    const answer = await this.events.onQuestion(message).catch(() => null);
    return this.panel?.webview.postMessage({ id: message.id, answer });
  }
}

/** The page can run only our script, and can load nothing from the network. */
function loadPage(panel: WebviewPanel, extension: Uri): void {
  const { webview } = panel;
  const nonce = randomUUID();
  const address = (path: string) => webview.asWebviewUri(Uri.joinPath(extension, path));
  panel.iconPath = Uri.joinPath(extension, "media/icon.png");
  webview.options = { enableScripts: true, localResourceRoots: [extension] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
    <title>Foldcheck inspector</title>
    <link rel="stylesheet" href="${address("media/inspector.css")}">
    <link rel="stylesheet" href="${address("media/diff.css")}">
  </head>
  <body><script nonce="${nonce}" src="${address("dist/webview.js")}"></script></body>
</html>`;
}
