// A language model whose only answer is the accepted summary. It exists only while a `/compact` is being answered.
import { type Disposable, EventEmitter, LanguageModelTextPart, lm } from "vscode";
import { tokensIn } from "../../core/session/message.ts";

export const OUR_MODEL = { vendor: "foldcheck", id: "accepted-summary" };

const INFORMATION = {
  id: OUR_MODEL.id,
  name: "Foldcheck's accepted summary",
  family: OUR_MODEL.id,
  version: "1",
  // Copilot first fits the whole history into this window.
  maxInputTokens: 10_000_000,
  maxOutputTokens: 1_000_000,
  capabilities: { toolCalling: true },
  isUserSelectable: false,
};

const changed = new EventEmitter<void>();
let answer: string | undefined;

export const registerSummaryModel = (): Disposable =>
  lm.registerLanguageModelChatProvider(OUR_MODEL.vendor, {
    onDidChangeLanguageModelChatInformation: changed.event,
    provideLanguageModelChatInformation: () => (answer === undefined ? [] : [INFORMATION]),
    async provideLanguageModelChatResponse(_model, _messages, _options, progress) {
      if (answer === undefined) throw new Error("Foldcheck has no summary to give. Select another model.");
      progress.report(new LanguageModelTextPart(answer));
    },
    provideTokenCount: async (_model, text) => tokensIn(typeof text === "string" ? text : ""),
  });

export async function whileAnswering<Result>(summary: string, work: () => Promise<Result>): Promise<Result> {
  // Copilot takes what follows the first such tag.
  answer = summary.includes("<summary>") ? `<summary>${summary}</summary>` : summary;
  changed.fire();
  try {
    return await work();
  } finally {
    answer = undefined;
    changed.fire();
  }
}
