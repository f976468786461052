// Vendors' formats of keys and tokens, from Secretlint's maintained rules.
import { lintSource } from "@secretlint/core";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretRange } from "./rules.ts";

const config = {
  rules: rules
    // That rule obeys "secretlint-disable" comments, and a session's text must not turn masking off.
    .filter(({ meta }) => !meta.id.endsWith("filter-comments"))
    .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } })),
};

export async function findBySecretlint(content: string): Promise<SecretRange[]> {
  const source = { content, filePath: "transcript.txt", ext: ".txt", contentType: "text" as const };
  const { messages } = await lintSource({ source, options: { config, noPhysicFilePath: true } });
  // A long name in snake case can start like a vendor's token, and a manual's example has slots such as <password>.
  const real = messages.filter(({ range }) => !/^[a-z]+(?:_[a-z]+){3,}_?$|<\w+>@/.test(content.slice(...range)));
  return real.map(({ ruleId, range: [start, end] }) => ({
    kind: `${ruleId.replace(/.*-rule-/, "")} secret`,
    start,
    end,
  }));
}
