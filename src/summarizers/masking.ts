import { lintSource } from "@secretlint/core";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Model } from "../core/summarize/model.ts";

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
    .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } })),
};

const NAME = "(?:(?:api|access|secret|private|account|auth)[_-]?key|secret|token|passw(?:or)?d|passphrase)";
const IS = String.raw`\\?["']?[ \t]{0,20}(?:=>|:=|[:=])[ \t]{0,20}`;
/** Not a reference to a value that is kept elsewhere. */
const LITERAL = String.raw`(?![$<{%=]|process\.env|os\.(?:environ|getenv))`;

/**
 * Secretlint knows vendors' exact formats and spares anything doubtful. Sessions also hold secrets that only their
 * name gives away, and keys that a clip or a tool's line numbers broke up. Each pattern's last group is the secret.
 */
const PATTERNS = [
  // X_API_KEY=value
  String.raw`(?:_KEY|_PASS|_PWD|APIKEY|SECRET|TOKEN|PASSWORD|CREDENTIALS)(?:_[A-Z\d]{1,12})?(?:=|: )${LITERAL}([^\s"'\x60]{4,})`,
  String.raw`(?:_KEY|_PASS|_PWD|CREDENTIALS)=(["'])${LITERAL}((?:(?!\1).){4,500}?)\1`,
  // Vendors that secretlint lacks, and JSON web tokens.
  String.raw`(?<![\w-])((?:sk-|[sr]k_(?:live|test)_|whsec_|AIza|ya29\.|glpat-|gsk_|hf_|xai-|pypi-)(?=[\w-]{0,40}[A-Z\d])[\w-]{20,})`,
  String.raw`(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})`,
  // A private key, and the full and the last lines of one that is not whole.
  "-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----([^<]{40,12000}?)-----END",
  String.raw`(?:^|[\s→]|\\n)(?![\da-f]{64}|/\w+/\w+/)([A-Za-z\d+/]{64}(?:[A-Za-z\d+/]{6})?)(?=$|\\n)`,
  String.raw`([A-Za-z\d+/=]{1,70})(?:\r?\n[ \t\d→]{0,12}|\\n)-----END [A-Z ]{0,20}PRIVATE KEY`,
].map((source) => new RegExp(source, "dgm"));

const CASELESS_PATTERNS = [
  // "apiKey": "value", then token: v4lue, then Password=value; and --password value
  String.raw`${NAME}${IS}\\?(["'])${LITERAL}((?:(?!\1).){4,500}?)\\?\1`,
  String.raw`${NAME}${IS}${LITERAL}(?=[\w+/.~-]{0,60}\d)([\w+/.~=!@#%^*-]{8,500})(?![\w([])`,
  String.raw`(?:passw(?:or)?d=|;pwd=|--(?:password|token|api-key)[ =](?!-))${LITERAL}([^\s"'\x60;&,()]{4,})`,
  String.raw`://[^\s/:@]{0,100}:${LITERAL}([^\s/"']{1,200})@`,
  String.raw`(?:authorization${IS}["']?(?:basic|token)|bearer) (?![a-z]{1,15}\b)([\w+/.~=-]{8,})`,
].map((source) => new RegExp(source, "dgi"));

async function mask(content: string): Promise<string> {
  const source = { content, filePath: "transcript.txt", ext: ".txt", contentType: "text" as const };
  const { messages } = await lintSource({ source, options: { config, noPhysicFilePath: true } });
  const ranges = messages.map(({ range }) => range);
  for (const pattern of [...PATTERNS, ...CASELESS_PATTERNS]) {
    for (const { indices } of content.matchAll(pattern)) ranges.push(indices?.at(-1) ?? [0, 0]);
  }
  let kept = "";
  let from = 0;
  for (const [start, end] of ranges.sort((a, b) => a[0] - b[0])) {
    if (start >= from) kept += content.slice(from, start) + MASK;
    from = Math.max(from, end);
  }
  return kept + content.slice(from);
}
