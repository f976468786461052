// The rows of the Sessions view.

import { ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState } from "vscode";
import { formatAge, oneLine, plural } from "../../core/format.ts";
import type { CompactionInfo, Pin, SessionInfo } from "../../protocol/server.ts";
import {
  describeProtection,
  describeState,
  FAILED_COMPACTION,
  formatFill,
  formatPercent,
  formatTime,
  isLost,
  isQueued,
} from "../../protocol/wording.ts";
import { markGuessedWindow } from "../session-text.ts";

/** Commands in a row's menu are given it as their argument. */
export type Node = TreeItem & { file: string; compaction?: string; pin?: Pin; children?: Node[] };

const { Expanded, Collapsed, None } = TreeItemCollapsibleState;

const VERDICT_ICONS: Record<NonNullable<CompactionInfo["verdict"]> | "checking", [icon: string, colour: string]> = {
  checking: ["loading~spin", "icon.foreground"],
  pass: ["pass", "testing.iconPassed"],
  lossy: ["warning", "problemsWarningIcon.foreground"],
  fail: ["error", "problemsErrorIcon.foreground"],
  unreadable: ["lock", "icon.foreground"],
};

/** "3 days ago" becomes "3d". */
const abbreviate = (age: string): string => age.replace(/ (mo|\w)\w* ago$/, "$1").replace("just ", "");

export function sessionNode(info: SessionInfo, isFollowed: boolean, hasFailed: boolean): Node {
  const { file, id, title, agentName, live } = info;
  const state = [hasFailed && FAILED_COMPACTION, live && "running", describeState(info)?.short];
  const [protection] = describeProtection(info);
  const age = formatAge(info.modified, Date.now());
  const details = [agentName, ...state, markGuessedWindow(info), protection].filter(Boolean).join(" · ");
  const icon = hasFailed ? "error" : live ? "play-circle" : isFollowed ? "pie-chart" : "comment-discussion";
  // Every old session has a cold cache, which matters only to one that may go on.
  const isDue = info.dueReason === "fill" || (info.due && (isFollowed || live));
  const colour = hasFailed ? "problemsErrorIcon.foreground" : isDue && "problemsWarningIcon.foreground";
  const item = new TreeItem(`${formatPercent(info)} ${oneLine(title, 80)}`, isFollowed ? Expanded : Collapsed);
  return Object.assign(item, {
    file,
    id: file,
    description: `${abbreviate(age)} · ${details}`,
    tooltip: [title, `${formatFill(info)} · ${age} · ${details}`, `Id: ${id}`, file].join("\n"),
    iconPath: new ThemeIcon(icon, colour ? new ThemeColor(colour) : undefined),
    contextValue: "session",
  });
}

/** A long title pushes the age and the agent out of its own row. */
export const detailsNode = (info: SessionInfo): Node => ({
  file: info.file,
  label: "",
  description: [info.agentName, formatAge(info.modified, Date.now()), describeProtection(info)[0]].join(" · "),
});

export const moreNode = (left: number): Node => ({
  file: "",
  label: "Show more",
  description: plural(left, "older session"),
  iconPath: new ThemeIcon("ellipsis"),
  command: { title: "Show more", command: "foldcheck.showMoreSessions" },
});

const STATE_ICONS = { calm: "edit", waiting: "watch", warning: "warning" };

export function stateNodes(info: SessionInfo): Node[] {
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
      contextValue: isQueued(phase) ? "queued" : isLost(phase) ? "lost" : phase,
      command: { title: "Show", command, arguments: [file] },
    },
  ];
}

export function compactionNode(
  file: string,
  { id, line, time, author, verdict: judged, undone, inForce, savings }: CompactionInfo,
): Node {
  const verdict = judged ?? "checking";
  const [icon, colour] = VERDICT_ICONS[verdict];
  const when = time && formatTime(time);
  return {
    file,
    id: `${file} ${line} ${id}`,
    compaction: id,
    label: `Compacted by ${author}`,
    description: [verdict, undone && "undone", when].filter(Boolean).join(" · "),
    children: savings.map((label) => ({ file, label: "", description: label, tooltip: label })),
    collapsibleState: savings.length ? (inForce ? Expanded : Collapsed) : None,
    iconPath: undone ? new ThemeIcon("discard") : new ThemeIcon(icon, new ThemeColor(colour)),
    contextValue: inForce ? "inForce" : verdict === "fail" && !undone ? "failed" : "compaction",
    command: { title: "Audit", command: "foldcheck.audit", arguments: [{ file, compaction: id }] },
  };
}

export const pinNode = (file: string, pin: Pin, description: string): Node => ({
  file,
  pin,
  label: oneLine(pin.text, 120),
  description,
  tooltip: pin.text,
  iconPath: new ThemeIcon("pinned"),
  contextValue: "pin",
});

/** A pin that was made before a folder joined the workspace does not cover that folder, and says so. */
export function workspacePinNodes(pins: Pin[], folders: number): Node[] {
  const children = pins.map((pin) => {
    const covered = pin.folders?.length ?? 1;
    return pinNode("", pin, covered < folders ? `${covered} of ${folders} folders` : "");
  });
  const row = { file: "", id: "pins", label: "Workspace pins", collapsibleState: Expanded, children };
  return children.length ? [row] : [];
}
