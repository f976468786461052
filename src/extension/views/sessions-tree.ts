// The Sessions view: which rows it has, and when it is drawn again.

import { commands, Disposable, EventEmitter, type TreeView, window, workspace } from "vscode";
import { plural } from "../../core/format.ts";
import type { Pin } from "../../protocol/server.ts";
import type { Services } from "../services.ts";
import { matchesWords } from "../session-text.ts";
import { workspaceFolders } from "../settings.ts";
import {
  compactionNode,
  detailsNode,
  moreNode,
  type Node,
  pinNode,
  sessionNode,
  stateNodes,
  workspacePinNodes,
} from "./session-nodes.ts";

const REDRAW_MS = 300;
/** Ages are shown in minutes. */
const AGEING_MS = 60_000;
/** Each listed session is read whole once, for the mark of a failed compaction. */
const PAGE = 30;

type TreeServices = Pick<Services, "server" | "sessions" | "compactions">;

export class SessionsTree {
  private limit = PAGE;
  private words = "";
  private redrawing?: NodeJS.Timeout;
  private workspacePins?: Promise<Pin[]>;
  private readonly changed = new EventEmitter<void>();
  private readonly services: TreeServices;
  private readonly view: TreeView<Node>;
  private readonly ageing = setInterval(() => this.redraw(), AGEING_MS);
  private readonly listeners: Disposable;

  constructor(services: TreeServices) {
    const { server, sessions, compactions } = services;
    this.services = services;
    this.view = window.createTreeView<Node>("foldcheck.sessions", {
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getTreeItem: (node) => node,
        getChildren: (parent) => (parent ? (parent.children ?? this.childrenOf(parent.file)) : this.roots()),
      },
    });
    const rereadPins = () => {
      this.workspacePins = undefined;
      compactions.forget();
      this.redraw();
    };
    this.listeners = Disposable.from(
      this.view,
      sessions.onChange(() => this.redraw()),
      compactions.onFailure(() => this.redraw()),
      server.on("pins", rereadPins),
      workspace.onDidChangeWorkspaceFolders(rereadPins),
    );
  }

  showMore(): void {
    this.limit += PAGE;
    this.changed.fire();
  }

  async askForFilter(): Promise<void> {
    const prompt = "A session's name, agent or id. Leave this empty to list them all";
    const words = await window.showInputBox({ title: "Filter sessions", prompt, value: this.words });
    if (words === undefined) return;
    [this.words, this.limit] = [words.trim(), PAGE];
    this.changed.fire();
    await commands.executeCommand("foldcheck.sessions.focus");
  }

  dispose(): void {
    clearInterval(this.ageing);
    clearTimeout(this.redrawing);
    this.listeners.dispose();
  }

  private redraw(): void {
    this.redrawing ??= setTimeout(() => {
      this.redrawing = undefined;
      this.changed.fire();
    }, REDRAW_MS);
  }

  private async roots(): Promise<Node[]> {
    const pins = workspacePinNodes(await this.readPins(), workspaceFolders().length);
    const { sessions, compactions } = this.services;
    const { all, followed } = sessions;
    const matching = all.filter((info) => matchesWords(info, this.words));
    const listed = matching.filter((info, index) => index < this.limit || info === followed);
    this.view.message = this.words
      ? `“${this.words}” matches ${matching.length} of ${plural(all.length, "session")}.`
      : undefined;
    compactions.check(listed);
    return [
      ...pins,
      ...listed.map((info) => sessionNode(info, info === followed, compactions.hasFailed(info))),
      ...(matching.length > listed.length ? [moreNode(matching.length - listed.length)] : []),
    ];
  }

  /** A list that cannot be read is named when a session's row is opened, and must not hide the sessions. */
  private readPins(): Promise<Pin[]> {
    this.workspacePins ??= this.services.server.request("folderPins", { folders: workspaceFolders() }).catch(() => []);
    return this.workspacePins;
  }

  private async childrenOf(file: string): Promise<Node[]> {
    const { server, sessions } = this.services;
    const info = sessions.get(file);
    if (!info) return [];
    const [compactions, pins, shared] = await Promise.all([
      this.services.compactions.list(info, AGEING_MS),
      server.request("pins", { file, id: info.id, cwd: info.cwd }),
      this.readPins(),
    ]);
    if (compactions.some(({ verdict }) => !verdict)) this.redraw();
    const sharedOwners = new Set(shared.flatMap(({ folders = [] }) => folders));
    return [
      detailsNode(info),
      ...stateNodes(info),
      ...compactions.map((compaction) => compactionNode(file, compaction)),
      ...pins
        .filter(({ owner }) => !sharedOwners.has(owner))
        .map((pin) => pinNode(file, pin, pin.owner === file ? "" : "folder")),
    ];
  }
}
