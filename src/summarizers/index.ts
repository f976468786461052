import type { Model } from "../core/summarize/model.ts";
import type { Post } from "../core/summarize/post.ts";

export type ModelChoice =
  | { kind: "openai"; baseUrl: string; model: string; apiKey?: string; window?: number }
  | { kind: "claude"; command?: string; model?: string };

/** The model, with secrets masked in all that it is sent. Its libraries load only now. */
export async function modelFor(choice: ModelChoice, post?: Post): Promise<Model> {
  const { masked } = await import("./masking.ts");
  if (choice.kind === "claude") return masked((await import("./claude-cli.ts")).claudeCliModel(choice));
  const { openAiModel } = await import("./openai.ts");
  return masked(openAiModel(choice, post ?? (await import("./http.ts")).post));
}
