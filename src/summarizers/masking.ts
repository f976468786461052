import { lintSource } from "@secretlint/core";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { maskRanges } from "../core/record/secrets.ts";
import type { Model } from "../core/summarize/model.ts";

/** The model, with the secrets in each request masked before it is sent. */
export const masked = (model: Model): Model => ({
  window: model.window,
  ask: async ({ system, user }, signal) => model.ask({ system: await mask(system), user: await mask(user) }, signal),
});

const config = {
  rules: rules
    // That rule obeys "secretlint-disable" comments, and a session's text must not turn masking off.
    .filter(({ meta }) => !meta.id.endsWith("filter-comments"))
    .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } })),
};

/** Secretlint knows more vendors' formats than our own patterns do, but can only be awaited. */
async function mask(content: string): Promise<string> {
  const source = { content, filePath: "transcript.txt", ext: ".txt", contentType: "text" as const };
  const { messages } = await lintSource({ source, options: { config, noPhysicFilePath: true } });
  return maskRanges(
    content,
    messages.map(({ range }) => range),
  );
}
