// Carries out what the inspector's buttons ask for.
import { commands } from "vscode";
import type { Action } from "../../protocol/server.ts";
import type { Request, View } from "../../protocol/view.ts";
import { askForCheck, askForGeneration } from "../commands/ask-model.ts";
import { connectAgent } from "../commands/connect-agent.ts";
import { continueIn, finishContinuing } from "../commands/continue-in.ts";
import { applyNow, cancelQueued, reloadWindow } from "../commands/queued.ts";
import { copyResume, runResume } from "../commands/resume.ts";
import type { Services } from "../services.ts";
import { closeSummary, openSummary } from "./documents.ts";
import { askForApproval, mayDiscard } from "./questions.ts";

export async function carryOut(services: Services, view: View, request: Request): Promise<unknown> {
  const { server, summarizers, inspector, history } = services;
  const { target, done = {} } = view;
  const { file } = target;
  const act = (action: Action) => server.request("act", { target, action });
  switch (request.type) {
    case "accept": {
      const approval = await askForApproval(view);
      const outcome = approval && (await act({ ...request, approval })).done;
      return outcome && finishContinuing(services, outcome, view.comparison?.summary ?? "");
    }
    case "edit":
      return openSummary(file);
    case "regenerate": {
      const action = await askForGeneration(server, summarizers);
      return action && inspector.isShowing(target) && act(action);
    }
    case "check": {
      const action = await askForCheck(server, summarizers);
      return action && inspector.isShowing(target) && act(action);
    }
    case "discard":
      if (!(await mayDiscard(view))) return undefined;
      await closeSummary(file);
      await act(request);
      return inspector.close();
    case "close":
      return inspector.close();
    case "undo":
      return inspector.undo({ compaction: view.done?.compaction, ...target });
    case "cancel-queued":
      await cancelQueued(server, file);
      return inspector.open(target, "show");
    case "apply-now":
      return applyNow(server, file, view.agentName);
    case "reload":
      return reloadWindow();
    case "connect":
      await connectAgent(server, view.agent);
      return inspector.isShowing(target) && inspector.open(target, "show");
    case "apply-again":
      return commands.executeCommand("foldcheck.applyAgain", file);
    case "compact":
      return inspector.propose(file);
    case "continue":
      return continueIn(services, view.session);
    case "repair":
      return inspector.open({ file }, "repair");
    case "copy-resume":
      return copyResume(done);
    case "run-resume":
      return runResume(done);
    case "open-history":
      return history.open(view.session, request.goal);
    case "open-audit":
      return inspector.open({ file, compaction: request.compaction });
    default:
      return act(request);
  }
}
