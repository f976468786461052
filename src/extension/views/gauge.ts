// The status bar item.
import { Disposable, MarkdownString, StatusBarAlignment, ThemeColor, window } from "vscode";
import { formatTokens, percent } from "../../core/format.ts";
import { WINDOW_SOURCES } from "../../core/session/gauge.ts";
import { decideWhenDue } from "../../protocol/config.ts";
import {
  describeCacheState,
  describeColdCache,
  describeLimit,
  describeNextPrompt,
  isNearLimit,
} from "../../protocol/cost-wording.ts";
import type { SessionInfo } from "../../protocol/server.ts";
import { describeProtection, describeState, formatFill, isLost, isQueued } from "../../protocol/wording.ts";
import { markGuessedWindow } from "../session-text.ts";
import type { Sessions } from "../sessions.ts";
import { currentConfig } from "../settings.ts";
import { withoutMarkdown } from "./messages.ts";

/** From this share of the agent's own compaction point, the gauge counts down to it. */
const NEAR = 0.85;

export function showGauge(sessions: Sessions): Disposable {
  const item = window.createStatusBarItem("gauge", StatusBarAlignment.Right, 100);
  item.name = "Foldcheck";
  item.command = "foldcheck.compact";
  let shown: [SessionInfo | undefined, boolean] | undefined;
  const listener = sessions.onChange(() => {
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
    const marks = [markGuessedWindow(info), isColdAndDue(info) && "cold", state?.short, countDown(info)];
    item.text = [`$(${icon}) ${formatFill(info)}`, ...marks].filter(Boolean).join(" · ");
    item.backgroundColor = warns ? new ThemeColor("statusBarItem.warningBackground") : undefined;
    item.tooltip = buildTooltip(info, isPicked);
    const status = state?.long ?? (isColdAndDue(info) ? describeColdCache(info) : due ? "A compaction is due." : "");
    item.accessibilityInformation = {
      role: "button",
      label: `${agentName}'s context is ${percent(tokens, window)}% full, ${formatTokens(tokens)} tokens. ${status}`,
    };
    item.show();
  });
  return Disposable.from(item, listener);
}

const isColdAndDue = ({ due, cache }: SessionInfo): boolean => due && cache.state === "cold";

function countDown({ tokens, compactsAt }: SessionInfo): string {
  return compactsAt && tokens >= NEAR * compactsAt ? `${formatTokens(Math.max(0, compactsAt - tokens))} left` : "";
}

function describeDue(info: SessionInfo): string {
  const action = decideWhenDue(info, currentConfig());
  const reason = action.type === "suggest" && action.reason;
  return reason ? `A compaction is due, but is not made automatically. ${reason}` : "A compaction is due.";
}

/** The paragraphs of the tooltip, as plain text. */
function listFacts(info: SessionInfo, isPicked: boolean, now: number): string[][] {
  const { tokens, window, compactsAt, phase, agentName } = info;
  const estimated = info.recordedTokens === null ? ", estimated until the next reply" : "";
  const paragraphs = [
    [isColdAndDue(info) && describeColdCache(info), describeState({ phase })?.long ?? (info.due && describeDue(info))],
    [
      [agentName, info.model, info.live && "running", isPicked && "picked by you"].filter(Boolean).join(" · "),
      `${formatTokens(tokens)} tokens in the context${estimated}`,
      `Window: ${formatTokens(window)}, ${WINDOW_SOURCES[info.windowSource]}`,
      compactsAt && `${formatTokens(Math.max(0, compactsAt - tokens))} left before ${agentName} compacts by itself`,
    ],
    [
      // The tooltip is drawn only when something changes, so it must not say how long ago the cache expired.
      `Cache: ${describeCacheState(info.cache.state === "cold" ? { ...info.cache, expiresAt: null } : info.cache, now)}`,
      describeNextPrompt(info.nextPrompt),
      ...info.limits.map((limit) => `Plan: ${describeLimit(limit, now)}`),
    ],
    [describeProtection(info)[1], info.readOnly],
  ];
  return paragraphs.map((lines) => lines.flatMap((line) => line || [])).filter(({ length }) => length);
}

/** The titles of the tooltip's links, by command. */
function listActions(info: SessionInfo, now: number): Record<string, string> {
  const { phase } = info;
  return {
    compact: "Compact session",
    ...(info.limits.some((limit) => isNearLimit(limit, now)) && { continue: "Continue in…" }),
    ...(markGuessedWindow(info) && { setWindow: "Set the window" }),
    ...(isLost(phase) && { applyAgain: "Apply again" }),
    ...(isQueued(phase) ? { cancelQueued: "Cancel" } : { undo: "Undo" }),
    ...(info.outcome?.type === "unchecked" && { audit: "Audit" }),
    context: "Context",
    openHistory: "History",
    recall: "Search",
    pickSession: "Pick session",
    ...(info.canConnect && info.protection === "audit-only" && { connectAgent: "Connect agent" }),
  };
}

function buildTooltip(info: SessionInfo, isPicked: boolean): MarkdownString {
  const now = Date.now();
  const actions = listActions(info, now);
  const links = Object.entries(actions).map(([name, title]) => `[${title}](command:foldcheck.${name})`);
  const paragraphs = listFacts(info, isPicked, now).map((lines) => lines.map(withoutMarkdown).join("  \n"));
  const tooltip = new MarkdownString(
    [`**${withoutMarkdown(info.title)}**`, ...paragraphs, links.join(" · ")].join("\n\n"),
  );
  tooltip.isTrusted = { enabledCommands: Object.keys(actions).map((name) => `foldcheck.${name}`) };
  return tooltip;
}
