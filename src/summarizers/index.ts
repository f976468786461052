import type { Model } from "../core/summarize/model.ts";

export type ModelChoice =
  | { kind: "openai"; baseUrl: string; model: string; apiKey?: string; window?: number }
  | { kind: "claude"; command?: string; model?: string };

/** The model, with secrets masked in all that it is sent. Its libraries load only now. */
export async function modelFor(choice: ModelChoice): Promise<Model> {
  const { masked } = await import("./masking.ts");
  if (choice.kind === "openai") return masked((await import("./openai.ts")).openAiModel(choice));
  return masked((await import("./claude-cli.ts")).claudeCliModel(choice));
}
