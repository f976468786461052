// The inspector's tab: which proposal or audit it shows.
import { type ExtensionContext, env } from "vscode";
import { messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/format.ts";
import type { Action } from "../../protocol/server.ts";
import { keyOf, type Request, type Target, type View } from "../../protocol/view.ts";
import { isAtRest } from "../../protocol/wording.ts";
import type { Server } from "../client/server.ts";
import { resumeLine } from "../commands/resume.ts";
import { tellResult, undo } from "../commands/undo.ts";
import { generation, type Summarizers } from "../models/summarizers.ts";
import { closeSummary } from "./documents.ts";
import { showError } from "./messages.ts";
import { Panel } from "./panel.ts";

export class Inspector {
  private target?: Target;
  /** How often the context's parts have been asked for, of this target. */
  private contextVisits = 0;
  private readonly panel: Panel;
  private readonly server: Server;
  private readonly summarizers: Summarizers;

  constructor(
    context: ExtensionContext,
    server: Server,
    summarizers: Summarizers,
    carryOut: (view: View, request: Request) => unknown,
  ) {
    this.server = server;
    this.summarizers = summarizers;
    this.panel = new Panel(context, "foldcheck.inspector", {
      onRestore: (target) => this.open(target, "show"),
      onClose: () => this.leave(),
      onQuestion: async (question) =>
        this.view ? server.request("ask", { target: this.view.target, question }) : null,
      onRequest: async (request) => this.view && carryOut(this.view, request),
    });
    server.on("view", (view) => this.show(view));
    // The resume command is quoted for the shell.
    context.subscriptions.push(env.onDidChangeShell(() => this.view && this.show(this.view)));
    server.onRestart(() => this.target && this.load(this.target, "show"));
  }

  isShowing(target: Target): boolean {
    return !!this.target && keyOf(this.target) === keyOf(target);
  }

  isVisible(target: Target): boolean {
    return this.isShowing(target) && this.panel.isVisible;
  }

  /** Whether it holds a proposal for the session, as opposed to an outcome. */
  isReviewing(file: string): boolean {
    return this.isShowing({ file }) && !!this.view?.comparison;
  }

  /** `show` takes the stored state as it is, and `start` moves on from an outcome to a new proposal. */
  async open(target: Target, type: "show" | "start" | "repair" = "start"): Promise<View | undefined> {
    this.panel.reveal();
    if (!this.isShowing(target)) {
      void this.leave();
      this.target = target;
      this.panel.show({ status: "Reading the session…" });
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

  /** Opens the session at what fills its context. No model is asked. */
  async showContext(file: string): Promise<void> {
    const view = await this.open({ file });
    this.contextVisits++;
    if (view) this.show(view);
  }

  /** With `thenPropose`, an open inspector goes on to a proposal for the restored history. */
  async undo(target: Target, { thenPropose = false } = {}): Promise<void> {
    const result = await undo(this.server, target);
    if (!result) return;
    const showsOutcome = !thenPropose && this.view?.done && this.isVisible({ file: target.file });
    if (result.reason || !showsOutcome) tellResult(target.file, result);
    if (this.target?.file !== target.file) return;
    const startsOver = this.target.compaction || (thenPropose && !result.reason);
    await this.load(this.target, startsOver ? "start" : "show");
  }

  close(): void {
    this.panel.close();
  }

  private get view(): View | undefined {
    const { shown } = this.panel;
    return shown && "view" in shown ? shown.view : undefined;
  }

  private async leave(): Promise<void> {
    const { target } = this;
    this.target = undefined;
    this.contextVisits = 0;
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
      if (this.isShowing(target)) this.panel.show({ status: messageOf(error) });
      return undefined;
    }
  }

  private show(view: View): void {
    if (!this.isShowing(view.target)) return;
    const { compaction, destination } = view.target;
    this.target = view.target;
    this.panel.show(
      {
        view: { ...view, done: view.done && { ...view.done, command: resumeLine(view.done) } },
        contextVisits: this.contextVisits,
      },
      `${compaction ? "Audit" : destination ? "Continue" : "Compact"}: ${oneLine(view.title, 32)}`,
    );
    if (!view.comparison) void closeSummary(view.target.file);
  }
}
