import { readConfig, saveUserSettings } from "../engine/stored-config.ts";
import type { RunCommand } from "./command.ts";

const SUMMARIES = {
  model: "A connected agent's model writes the prose, above the computed record.",
  record: "A connected agent compacts with the computed summary alone, and asks no model.",
};

export const preferences: RunCommand = async (_operands, flags) => {
  const { summary, untested } = flags;
  const maxSummaryTokens = flags.maxSummaryTokens === 0 ? null : flags.maxSummaryTokens;
  await saveUserSettings({ "connectedAgents.summary": summary, untested, maxSummaryTokens });
  const config = await readConfig();
  const json = {
    summary: config["connectedAgents.summary"],
    maxSummaryTokens: config.maxSummaryTokens,
    untested: config.untested,
  };
  const budget = json.maxSummaryTokens ? `${json.maxSummaryTokens} tokens` : "the default, a tenth of the window";
  const approval = `In an untested version of the agent it ${json.untested === "ask" ? "needs your" : "needs no"} approval.`;
  return { json, lines: [SUMMARIES[json.summary], `The summary's budget is ${budget}.`, approval] };
};
