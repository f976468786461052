import type { Model } from "../core/summarize/model.ts";
import type { Endpoint } from "./openai.ts";

export type ModelChoice = ({ kind: "openai" } & Endpoint) | { kind: "claude"; command?: string; model?: string };

/** The model, with secrets masked in all that it is sent. Its libraries load only now. */
export async function modelFor(choice: ModelChoice): Promise<Model> {
  const { masked } = await import("./masking.ts");
  if (choice.kind === "claude") return masked((await import("./claude-cli.ts")).claudeCliModel(choice));
  const [{ openAiModel }, { fetchFromTerminal }] = await Promise.all([import("./openai.ts"), import("./http.ts")]);
  return masked(openAiModel(choice, fetchFromTerminal));
}
