import { randomUUID } from "node:crypto";
import { Uri, type WebviewPanel } from "vscode";

/** Loads the inspector's page. It can run only our script, and can load nothing from the network. */
export function loadPage(panel: WebviewPanel, extension: Uri): void {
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
