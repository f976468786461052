// The workspace's sessions as the server last reported them, and the one that the gauge follows.
import { EventEmitter, type ExtensionContext } from "vscode";
import type { SessionInfo } from "../protocol/server.ts";
import type { Server } from "./client/server.ts";

const PICKED = "picked";
const PICKED_FILL = "pickedFill";
const GATHER_MS = 15;
/** Codex moves a running session's file away while it takes a fold. The gauge must not pass to another meanwhile. */
const MOVING_MS = 2000;

export class Sessions {
  private readonly changed = new EventEmitter<void>();
  readonly onChange = this.changed.event;
  private readonly infos = new Map<string, SessionInfo>();
  private readonly context: ExtensionContext;
  private sorted?: SessionInfo[];
  private announcing?: NodeJS.Timeout;

  constructor(context: ExtensionContext, server: Server) {
    this.context = context;
    server.on("session", ({ file, info }) => {
      const known = this.infos.get(file);
      if (info) this.infos.set(file, info);
      else if (known?.live) setTimeout(() => this.infos.get(file) === known && this.forget(file), MOVING_MS);
      else this.infos.delete(file);
      this.noteChange();
    });
    server.onRestart(() => {
      this.infos.clear();
      this.noteChange();
    });
  }

  get(file: string): SessionInfo | undefined {
    return this.infos.get(file);
  }

  /** The one in which the person last typed comes first. */
  get all(): SessionInfo[] {
    this.sorted ??= [...this.infos.values()].sort((a, b) => b.typedAt - a.typedAt);
    return this.sorted;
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

  private forget(file: string): void {
    this.infos.delete(file);
    this.noteChange();
  }

  /** Thousands of sessions can arrive in a row, so those that arrive together are sorted and announced once. */
  private noteChange(): void {
    this.sorted = undefined;
    this.announcing ??= setTimeout(() => {
      this.announcing = undefined;
      this.changed.fire();
    }, GATHER_MS);
  }
}
