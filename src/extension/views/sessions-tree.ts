// The Sessions view.
import {
  type Disposable,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  window,
} from "vscode";
import { oneLine } from "../../core/format.ts";
import type { CompactionInfo, Details, Pin, SessionInfo } from "../../protocol/server.ts";
import { describeProtection, describeState, formatFill, formatPercent, isQueued } from "../../protocol/wording.ts";
import type { Server } from "../client/server.ts";
import type { Sessions } from "../sessions.ts";

/** A row. Commands in its menu are given it as their argument. */
export type Node = TreeItem & { file: string; compaction?: string; pin?: Pin };

const REDRAW_MS = 300;

const VERDICT_ICONS: Record<NonNullable<CompactionInfo["verdict"]> | "checking", [icon: string, colour: string]> = {
  checking: ["loading~spin", "icon.foreground"],
  pass: ["pass", "testing.iconPassed"],
  lossy: ["warning", "problemsWarningIcon.foreground"],
  fail: ["error", "problemsErrorIcon.foreground"],
  unreadable: ["lock", "icon.foreground"],
};

export function showSessionsView(server: Server, sessions: Sessions): Disposable {
  const changed = new EventEmitter<void>();
  // An audit reads the whole session, so it is repeated only when the session's stamp changes.
  const details = new Map<string, { stamp: string; found: Promise<Details> }>();

  async function childrenOf(file: string): Promise<Node[]> {
    const info = sessions.get(file);
    if (!info) return [];
    let known = details.get(file);
    if (known?.stamp !== info.stamp) known = { stamp: info.stamp, found: server.request("details", { file }) };
    details.set(file, known);
    known.found.catch(() => details.delete(file));
    const { compactions, pins } = await known.found;
    if (compactions.some(({ verdict }) => !verdict)) {
      details.delete(file);
      redraw();
    }
    const nodes = [
      ...stateNodes(info),
      ...compactions.map((compaction) => compactionNode(file, compaction)),
      ...pins.map((pin) => pinNode(file, pin)),
    ];
    return nodes.length ? nodes : [{ file, label: "", description: "No compactions or pins yet" }];
  }

  let isScheduled = false;
  function redraw(): void {
    if (isScheduled) return;
    isScheduled = true;
    setTimeout(() => {
      isScheduled = false;
      changed.fire();
    }, REDRAW_MS);
  }
  sessions.onChange(redraw);
  return window.createTreeView<Node>("foldcheck.sessions", {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (node) => node,
      getChildren(parent) {
        const { all, followed } = sessions;
        return parent ? childrenOf(parent.file) : all.map((info) => sessionNode(info, info === followed));
      },
    },
  });
}

function sessionNode(info: SessionInfo, isFollowed: boolean): Node {
  const { file, title, agentName, live } = info;
  const state = [live && "running", describeState(info)?.short];
  const description = [agentName, ...state].filter(Boolean).join(" · ");
  const { Expanded, Collapsed } = TreeItemCollapsibleState;
  const colour = info.due ? new ThemeColor("problemsWarningIcon.foreground") : undefined;
  return Object.assign(
    new TreeItem(`${formatPercent(info)} ${oneLine(title, 40)}`, isFollowed ? Expanded : Collapsed),
    {
      file,
      id: file,
      description,
      tooltip: [title, `${formatFill(info)} · ${description} · ${describeProtection(info)[0]}`, file].join("\n"),
      iconPath: new ThemeIcon(live ? "play-circle" : isFollowed ? "pie-chart" : "comment-discussion", colour),
      contextValue: "session",
    },
  );
}

const STATE_ICONS = { calm: "edit", waiting: "watch", warning: "warning" };

function stateNodes(info: SessionInfo): Node[] {
  const { file, phase } = info;
  const state = describeState(info);
  if (!state) return [];
  const command = describeState({ phase }) ? "foldcheck.compact" : "foldcheck.audit";
  return [
    {
      file,
      label: state.label,
      tooltip: state.long,
      iconPath: new ThemeIcon(STATE_ICONS[state.tone]),
      contextValue: isQueued(phase) ? "queued" : phase,
      command: { title: "Show", command, arguments: [file] },
    },
  ];
}

function compactionNode(file: string, { id, time, author, verdict: judged, undone, inForce }: CompactionInfo): Node {
  const verdict = judged ?? "checking";
  const [icon, colour] = VERDICT_ICONS[verdict];
  const when = time && new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return {
    file,
    compaction: id,
    label: `Compacted by ${author}`,
    description: [verdict, undone && "undone", when].filter(Boolean).join(" · "),
    iconPath: undone ? new ThemeIcon("discard") : new ThemeIcon(icon, new ThemeColor(colour)),
    contextValue: inForce ? "inForce" : "compaction",
    command: { title: "Audit", command: "foldcheck.audit", arguments: [{ file, compaction: id }] },
  };
}

const pinNode = (file: string, pin: Pin): Node => ({
  file,
  pin,
  label: oneLine(pin.text, 120),
  description: pin.owner === file ? "" : "workspace",
  tooltip: pin.text,
  iconPath: new ThemeIcon("pinned"),
  contextValue: "pin",
});
