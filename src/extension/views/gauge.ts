import { type Disposable, MarkdownString, StatusBarAlignment, ThemeColor, window } from "vscode";
import { formatTokens, percent } from "../../core/format.ts";
import { WINDOW_SOURCES } from "../../core/session/gauge.ts";
import type { SessionInfo } from "../../protocol/server.ts";
import { formatFill, PENDING } from "../../protocol/wording.ts";
import type { Sessions } from "../sessions.ts";
import { withoutMarkdown } from "./messages.ts";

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
    const { pending, due, tokens, window, agentName } = info;
    const isWaiting = pending === "fold" || pending === "undo";
    const warns = !isWaiting && (due || pending);
    // High contrast themes have no warning colour, so the icon changes too.
    const icon = isWaiting ? "watch" : warns ? "warning" : "pie-chart";
    item.text = [`$(${icon}) ${formatFill(info)}`, suffixOf(info)].filter(Boolean).join(" · ");
    item.backgroundColor = warns ? new ThemeColor("statusBarItem.warningBackground") : undefined;
    item.tooltip = tooltipOf(info, isPicked);
    const state = pending ? PENDING[pending].long : due ? "A compaction is due." : "";
    item.accessibilityInformation = {
      role: "button",
      label: `${agentName}'s context is ${percent(tokens, window)}% full, ${formatTokens(tokens)} tokens. ${state}`,
    };
    item.show();
  });
  return item;
}

function suffixOf({ pending, tokens, compactsAt }: SessionInfo): string {
  if (pending) return PENDING[pending].short;
  return compactsAt && tokens >= NEAR * compactsAt ? `${formatTokens(Math.max(0, compactsAt - tokens))} left` : "";
}

function tooltipOf(info: SessionInfo, isPicked: boolean): MarkdownString {
  const { tokens, window, compactsAt, pending, agentName } = info;
  const estimated = info.recordedTokens === null ? ", estimated until the next reply" : "";
  const facts = [
    [agentName, info.model, info.live && "running", isPicked && "picked by you"].filter(Boolean).join(" · "),
    `${formatTokens(tokens)} tokens in the context${estimated}`,
    `Window: ${formatTokens(window)}, ${WINDOW_SOURCES[info.windowSource]}`,
    compactsAt && `${formatTokens(Math.max(0, compactsAt - tokens))} left before ${agentName} compacts by itself`,
    info.protected
      ? "Protected: its own compactions are checked first"
      : "Audit only: its own compactions are checked afterwards",
    info.readOnly,
    pending ? PENDING[pending].long : info.due && "A compaction is due.",
  ];
  const actions = {
    compact: "Compact session",
    ...(pending === "lost" ? { applyAgain: "Apply again" } : {}),
    ...(pending === "fold" || pending === "undo" ? { cancelQueued: "Cancel" } : { undo: "Undo" }),
    recall: "Search",
    pickSession: "Pick session",
    ...(info.canConnect && !info.protected ? { connectAgent: "Connect agent" } : {}),
  };
  const links = Object.entries(actions).map(([name, title]) => `[${title}](command:foldcheck.${name})`);
  const lines = facts.flatMap((fact) => (fact ? withoutMarkdown(fact) : []));
  const tooltip = new MarkdownString(
    `**${withoutMarkdown(info.title)}**\n\n${lines.join("  \n")}\n\n${links.join(" · ")}`,
  );
  tooltip.isTrusted = { enabledCommands: Object.keys(actions).map((name) => `foldcheck.${name}`) };
  return tooltip;
}
