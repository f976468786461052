import { type Disposable, MarkdownString, StatusBarAlignment, ThemeColor, window } from "vscode";
import { formatTokens, percent } from "../../core/format.ts";
import { WINDOW_SOURCES } from "../../core/session/gauge.ts";
import type { SessionInfo } from "../../protocol/server.ts";
import { describeProtection, describeState, formatFill, isQueued } from "../../protocol/wording.ts";
import type { Sessions } from "../sessions.ts";
import { withoutMarkdown } from "./messages.ts";
import { isLost } from "./session-nodes.ts";

/** From this share of the agent's own compaction point, the gauge counts down to it. */
const NEAR = 0.85;

export function showGauge(sessions: Sessions): Disposable {
  const item = window.createStatusBarItem("gauge", StatusBarAlignment.Right, 100);
  item.name = "Foldcheck";
  item.command = "foldcheck.compact";
  let shown: [SessionInfo | undefined, boolean] | undefined;
  sessions.onChange(() => {
    const [info, isPicked] = [sessions.followed, !!sessions.picked];
    if (shown?.[0] === info && shown?.[1] === isPicked) return;
    shown = [info, isPicked];
    if (!info) return item.hide();
    const { due, tokens, window, agentName } = info;
    const state = describeState(info);
    const isWaiting = state?.tone === "waiting";
    const warns = !isWaiting && (due || state?.tone === "warning");
    // High contrast themes have no warning colour, so the icon changes too.
    const icon = isWaiting ? "watch" : warns ? "warning" : "pie-chart";
    item.text = [`$(${icon}) ${formatFill(info)}`, state?.short, countdownOf(info)].filter(Boolean).join(" · ");
    item.backgroundColor = warns ? new ThemeColor("statusBarItem.warningBackground") : undefined;
    item.tooltip = tooltipOf(info, isPicked);
    const status = state?.long ?? (due ? "A compaction is due." : "");
    item.accessibilityInformation = {
      role: "button",
      label: `${agentName}'s context is ${percent(tokens, window)}% full, ${formatTokens(tokens)} tokens. ${status}`,
    };
    item.show();
  });
  return item;
}

function countdownOf({ tokens, compactsAt }: SessionInfo): string {
  return compactsAt && tokens >= NEAR * compactsAt ? `${formatTokens(Math.max(0, compactsAt - tokens))} left` : "";
}

function tooltipOf(info: SessionInfo, isPicked: boolean): MarkdownString {
  const { tokens, window, compactsAt, phase, agentName } = info;
  const estimated = info.recordedTokens === null ? ", estimated until the next reply" : "";
  const facts = [
    [agentName, info.model, info.live && "running", isPicked && "picked by you"].filter(Boolean).join(" · "),
    `${formatTokens(tokens)} tokens in the context${estimated}`,
    `Window: ${formatTokens(window)}, ${WINDOW_SOURCES[info.windowSource]}`,
    compactsAt && `${formatTokens(Math.max(0, compactsAt - tokens))} left before ${agentName} compacts by itself`,
    describeProtection(info)[1],
    info.readOnly ?? info.untested,
    describeState({ phase })?.long ?? (info.due && "A compaction is due."),
  ];
  const actions = {
    compact: "Compact session",
    ...(isLost(phase) ? { applyAgain: "Apply again" } : {}),
    ...(isQueued(phase) ? { cancelQueued: "Cancel" } : { undo: "Undo" }),
    ...(info.outcome?.type === "unchecked" ? { audit: "Audit" } : {}),
    openHistory: "History",
    recall: "Search",
    pickSession: "Pick session",
    ...(info.canConnect && info.protection === "audit-only" ? { connectAgent: "Connect agent" } : {}),
  };
  const links = Object.entries(actions).map(([name, title]) => `[${title}](command:foldcheck.${name})`);
  const lines = facts.flatMap((fact) => (fact ? withoutMarkdown(fact) : []));
  const tooltip = new MarkdownString(
    `**${withoutMarkdown(info.title)}**\n\n${lines.join("  \n")}\n\n${links.join(" · ")}`,
  );
  tooltip.isTrusted = { enabledCommands: Object.keys(actions).map((name) => `foldcheck.${name}`) };
  return tooltip;
}
