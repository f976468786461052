// Offers "Continue in…" once for each period in which a subscription's allowance is nearly used up.
import { commands, type Disposable } from "vscode";
import { describeLimit, isNearLimit } from "../../protocol/cost-wording.ts";
import type { Services } from "../services.ts";
import { setting } from "../settings.ts";
import { notify } from "./messages.ts";

export const watchPlanLimits = ({ sessions, memory }: Services): Disposable =>
  sessions.onChange(() => {
    const [info, now] = [sessions.followed, Date.now()];
    const limit = info?.limits.find((each) => each.resetsAt && isNearLimit(each, now));
    if (!info || !limit || !setting("notifications")) return;
    const key = `told of the plan's limit until, for ${info.agent}`;
    if (memory.get(key, 0) > now) return;
    void memory.update(key, limit.resetsAt);
    notify(
      "info",
      `${info.agentName}'s plan: ${describeLimit(limit, now)}. Another agent can carry on with this session.`,
      {
        "Continue in…": () => commands.executeCommand("foldcheck.continue", info.file),
      },
    );
  });
