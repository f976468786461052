// The inspector's panel: passes views to the page, and carries out what its buttons ask for.
import { commands, type ExtensionContext, ViewColumn, type WebviewPanel, window } from "vscode";
import { messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/format.ts";
import type { Action } from "../../protocol/server.ts";
import { type FromWebview, keyOf, type Target, type ToWebview, type View } from "../../protocol/view.ts";
import { isAtRest } from "../../protocol/wording.ts";
import type { Server } from "../client/server.ts";
import { askForGeneration } from "../commands/regenerate.ts";
import { cancelQueued, copyResume, runResume, tellResult, undo } from "../commands/undo.ts";
import { generation, type Summarizers } from "../models/summarizers.ts";
import { closeSummary, openSummary } from "./documents.ts";
import { loadPage } from "./inspector-page.ts";
import { showError } from "./messages.ts";
import { askForApproval, mayDiscard } from "./questions.ts";

const VIEW_TYPE = "foldcheck.inspector";

export class Inspector {
  private panel?: WebviewPanel;
  private target?: Target;
  /** What the page shows, kept for when it loads. */
  private shown?: { view: View } | { status: string };
  private readonly context: ExtensionContext;
  private readonly server: Server;
  private readonly summarizers: Summarizers;

  constructor(context: ExtensionContext, server: Server, summarizers: Summarizers) {
    this.context = context;
    this.server = server;
    this.summarizers = summarizers;
    server.on("view", (view) => this.show(view));
    server.onRestart(() => this.target && this.load(this.target, "show"));
    const deserializeWebviewPanel = async (panel: WebviewPanel, target: Target | undefined) => {
      if (this.panel || !target?.file) return void panel.dispose();
      this.adopt(panel);
      void this.open(target, "show");
    };
    context.subscriptions.push(window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel }));
  }

  isShowing(target: Target): boolean {
    return !!this.target && keyOf(this.target) === keyOf(target);
  }

  isVisible(target: Target): boolean {
    return this.isShowing(target) && !!this.panel?.visible;
  }

  /** Whether it holds a proposal for the session, as opposed to an outcome. */
  isReviewing(file: string): boolean {
    return this.isShowing({ file }) && !!this.view?.comparison;
  }

  /** `show` takes the stored state as it is, and `start` moves on from an outcome to a new proposal. */
  async open(target: Target, type: "show" | "start" | "repair" = "start"): Promise<View | undefined> {
    if (this.panel) this.panel.reveal();
    else
      this.adopt(
        window.createWebviewPanel(VIEW_TYPE, "Foldcheck", ViewColumn.Active, { retainContextWhenHidden: true }),
      );
    if (!this.isShowing(target)) {
      void this.leave();
      this.target = target;
      this.present({ status: "Reading the session…" });
    }
    return this.load(target, type);
  }

  /** Opens a session's proposal. If the person has chosen a model, it writes while the offline draft is in view. */
  async propose(file: string): Promise<void> {
    const view = await this.open({ file });
    const chosen = view?.comparison && isAtRest(view.phase) && (await this.summarizers.chosen());
    if (!chosen || !(await this.summarizers.askConsent(chosen)) || !this.isShowing({ file })) return;
    this.act({ file }, generation(chosen)).catch(showError);
  }

  /** With `thenPropose`, an open inspector goes on to a proposal for the restored history. */
  async undo(target: Target, { thenPropose = false } = {}): Promise<void> {
    const result = await undo(this.server, target);
    if (!result) return;
    const showsOutcome = !thenPropose && this.view?.done && this.isVisible({ file: target.file });
    if (result.reason || !showsOutcome) tellResult(result);
    if (this.target?.file !== target.file) return;
    const startsOver = this.target.compaction || (thenPropose && !result.reason);
    await this.load(this.target, startsOver ? "start" : "show");
  }

  private get view(): View | undefined {
    return this.shown && "view" in this.shown ? this.shown.view : undefined;
  }

  private adopt(panel: WebviewPanel): void {
    this.panel = panel;
    panel.webview.onDidReceiveMessage((message) => this.handle(message).catch(showError));
    panel.onDidDispose(() => {
      this.panel = undefined;
      void this.leave();
    });
    loadPage(panel, this.context.extensionUri);
  }

  private async leave(): Promise<void> {
    const { target } = this;
    [this.target, this.shown] = [undefined, undefined];
    if (!target) return;
    this.act(target, { type: "close" }).catch(() => {});
    if (!target.compaction) await closeSummary(target.file);
  }

  private act(target: Target, action: Action): Promise<View> {
    return this.server.request("act", { target, action });
  }

  private async load(target: Target, type: "show" | "start" | "repair"): Promise<View | undefined> {
    try {
      const view = await this.act(target, { type });
      // The server knows the session's one address, however the command spelled it.
      if (this.isShowing(target)) this.target = view.target;
      this.show(view);
      return view;
    } catch (error) {
      if (this.isShowing(target)) this.present({ status: messageOf(error) });
      return undefined;
    }
  }

  private show(view: View): void {
    if (!this.panel || !this.isShowing(view.target)) return;
    this.panel.title = `${view.target.compaction ? "Audit" : "Compact"}: ${oneLine(view.title, 32)}`;
    this.present({ view });
    if (!view.comparison) void closeSummary(view.target.file);
  }

  private present(shown: Inspector["shown"]): void {
    this.shown = shown;
    if (shown) this.post(shown);
  }

  private post(message: ToWebview): void {
    void this.panel?.webview.postMessage(message);
  }

  private async handle(message: FromWebview): Promise<unknown> {
    const { view, server } = this;
    if (message.type === "ready") return this.present(this.shown);
    if (!view) return undefined;
    const { target, done = {} } = view;
    switch (message.type) {
      case "rows":
      case "locate": {
        const answer = await server.request("ask", { target, question: message }).catch(() => null);
        return this.post({ id: message.id, answer });
      }
      case "accept": {
        const approval = await askForApproval(view);
        return approval && this.act(target, { ...message, approval });
      }
      case "edit":
        return openSummary(target.file);
      case "regenerate": {
        const action = await askForGeneration(server, this.summarizers);
        return action && this.isShowing(target) && this.act(target, action);
      }
      case "discard":
        if (!(await mayDiscard(view))) return undefined;
        await closeSummary(target.file);
        await this.act(target, message);
        return this.panel?.dispose();
      case "close":
        return this.panel?.dispose();
      case "undo":
        return this.undo({ compaction: view.done?.compaction, ...target });
      case "cancel-queued":
        await cancelQueued(server, target.file);
        return this.load(target, "show");
      case "apply-again":
        return commands.executeCommand("foldcheck.applyAgain", target.file);
      case "compact":
        return this.propose(target.file);
      case "repair":
        return this.open({ file: target.file }, "repair");
      case "copy-resume":
        return copyResume(done);
      case "run-resume":
        return runResume(done);
      default:
        return this.act(target, message);
    }
  }
}
