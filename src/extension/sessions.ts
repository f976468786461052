// The workspace's sessions as the server last reported them, and the one that the gauge follows.
import { commands, EventEmitter, type ExtensionContext, window } from "vscode";
import type { SessionInfo } from "../protocol/server.ts";
import { formatFill } from "../protocol/wording.ts";
import type { Server } from "./client/server.ts";
import { notify, withoutIcons } from "./views/messages.ts";

const PICKED = "picked";
const PICKED_FILL = "pickedFill";

export class Sessions {
  private readonly changed = new EventEmitter<void>();
  readonly onChange = this.changed.event;
  private readonly infos = new Map<string, SessionInfo>();
  private readonly context: ExtensionContext;
  private readonly server: Server;

  constructor(context: ExtensionContext, server: Server) {
    this.context = context;
    this.server = server;
    server.on("session", ({ file, info }) => {
      if (info) this.infos.set(file, info);
      else this.infos.delete(file);
      this.changed.fire();
    });
    server.onRestart(() => this.infos.clear());
  }

  get(file: string): SessionInfo | undefined {
    return this.infos.get(file);
  }

  /** The one in which the person last typed comes first. */
  get all(): SessionInfo[] {
    return [...this.infos.values()].sort((a, b) => b.typedAt - a.typedAt);
  }

  get picked(): SessionInfo | undefined {
    return this.infos.get(this.context.workspaceState.get(PICKED, ""));
  }

  /** The picked session has not grown since it was picked, so the person may only be looking at it. */
  get isJustPicked(): boolean {
    return !!this.picked && this.picked.tokens === this.context.workspaceState.get(PICKED_FILL);
  }

  get followed(): SessionInfo | undefined {
    return this.picked ?? this.all.find(({ unplaced }) => !unplaced);
  }

  /** Without a file, the gauge follows the person's typing again. */
  async follow(file: string | undefined): Promise<void> {
    const { workspaceState } = this.context;
    await workspaceState.update(PICKED_FILL, file && this.get(file)?.tokens);
    await workspaceState.update(PICKED, file);
    this.changed.fire();
  }

  /** The file that a command is about when it was given none. If there is none, the person has been told why. */
  async current(): Promise<string | undefined> {
    if (!this.followed) await this.server.scanned;
    if (!this.followed) await this.pick();
    return this.followed?.file;
  }

  async pick(): Promise<void> {
    await this.server.scanned;
    if (!this.infos.size) return this.sayWhereWeLooked();
    const sessions = this.all.map((info) => ({
      label: `${info === this.picked ? "$(check) " : ""}${withoutIcons(info.title)}`,
      description: `${info.agentName} · ${formatFill(info)}`,
      detail: withoutIcons(info.file),
      file: info.file,
    }));
    const automatic = { label: "$(sync) The session in which I last typed", file: undefined };
    const choice = await window.showQuickPick(
      this.all.some(({ unplaced }) => !unplaced) ? [automatic, ...sessions] : sessions,
      {
        placeHolder: "Which session should the gauge follow?",
        matchOnDescription: true,
      },
    );
    if (choice) await this.follow(choice.file);
  }

  private async sayWhereWeLooked(): Promise<void> {
    const places = await this.server.request("placesSearched", {});
    notify("info", `No session of this workspace was found. Foldcheck looked in: ${places.join("; ")}.`, {
      "Open settings": () => commands.executeCommand("workbench.action.openSettings", "foldcheck.chatGlobs"),
    });
  }
}
