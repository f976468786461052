import { lintSource } from "@secretlint/core";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Model } from "../core/ladder/model.ts";

const MASK = "[masked]";

/** The model, with the secrets in each request masked before it is sent. */
export const masked = (model: Model): Model => ({
  window: model.window,
  ask: async ({ system, user }, signal) => model.ask({ system: await mask(system), user: await mask(user) }, signal),
});

const config = {
  rules: rules
    // That rule obeys "secretlint-disable" comments, and a session's text must not turn masking off.
    .filter(({ meta }) => !meta.id.endsWith("filter-comments"))
    .map((rule) => ({ id: rule.meta.id, rule })),
};

async function mask(content: string): Promise<string> {
  const source = { content, filePath: "transcript.txt", ext: ".txt", contentType: "text" as const };
  const { messages } = await lintSource({ source, options: { config, noPhysicFilePath: true } });
  const ranges = messages.map(({ range }) => range);
  let kept = "";
  let from = 0;
  for (const [start, end] of ranges.sort((a, b) => a[0] - b[0])) {
    if (start >= from) kept += content.slice(from, start) + MASK;
    from = Math.max(from, end);
  }
  return kept + content.slice(from);
}
