// "Open history": a tab with a whole session. It is apart from the inspector, so that a review stays open beside it.
import { commands, type ExtensionContext } from "vscode";
import { messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/format.ts";
import type { Goal } from "../../protocol/rows.ts";
import type { HistoryView, HistoryVisit, Request } from "../../protocol/view.ts";
import type { Server } from "../client/server.ts";
import { Panel } from "./panel.ts";

export class HistoryPanel {
  private file?: string;
  private visit: HistoryVisit = { id: 0 };
  private readonly panel: Panel;
  private readonly server: Server;

  constructor(context: ExtensionContext, server: Server) {
    this.server = server;
    this.panel = new Panel(context, "foldcheck.history", {
      onRestore: ({ file }) => this.open(file),
      onClose: () => {
        this.file = undefined;
        server.request("closeHistory", {}).catch(() => {});
      },
      onQuestion: async (question) => (this.file ? server.request("askHistory", { file: this.file, question }) : null),
      onRequest: (request) => this.follow(request),
    });
    server.on("history", (view) => view.file === this.file && this.show(view));
    server.onRestart(() => this.file && this.load(this.file));
  }

  /** Without a goal it opens at the newest message. */
  async open(file: string, goal?: Goal): Promise<void> {
    this.panel.reveal();
    this.visit = { goal, id: this.visit.id + 1 };
    if (file !== this.file) this.panel.show({ status: "Reading the session…" });
    this.file = file;
    await this.load(file);
  }

  private async load(file: string): Promise<void> {
    try {
      const view = await this.server.request("showHistory", { file });
      if (file === this.file) this.show(view);
    } catch (error) {
      if (file === this.file) this.panel.show({ status: messageOf(error) });
    }
  }

  private show(history: HistoryView): void {
    // The server knows the session's one address, however the command spelled it.
    this.file = history.file;
    this.panel.show({ history, visit: this.visit }, `History: ${oneLine(history.title, 32)}`);
  }

  private async follow(request: Request): Promise<unknown> {
    const { file } = this;
    if (request.type === "open-history") return file && this.open(file, request.goal);
    if (request.type !== "open-audit") return undefined;
    return commands.executeCommand("foldcheck.audit", { file, compaction: request.compaction });
  }
}
