import { readConfig } from "../stored-config.ts";

export { saveUserSettings as saveCompanionPreferences } from "../stored-config.ts";

export async function readCompanionPreferences() {
  const { "connectedAgents.summary": summary, maxSummaryTokens, untested } = await readConfig();
  return { summary, maxSummaryTokens, untested };
}
