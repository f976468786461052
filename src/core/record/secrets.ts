// Finds keys, tokens and passwords by their shape or their name.

const MASK = "[masked]";

const NAME = "(?:(?:api|access|secret|private|account|auth)[_-]?key|secret|token|passw(?:or)?d|passphrase)";
const IS = String.raw`\\?["']?[ \t]{0,20}(?:=>|:=|[:=])[ \t]{0,20}`;
/** Not a reference to a value that is kept elsewhere. */
const LITERAL = String.raw`(?![$<{%=]|process\.env|os\.(?:environ|getenv))`;

/**
 * Besides vendors' formats, sessions hold secrets that only their name gives away, and keys that a clip or a tool's
 * line numbers broke up. Each pattern's last group is the secret.
 */
const PATTERNS = [
  // X_API_KEY=value
  String.raw`(?:_KEY|_PASS|_PWD|APIKEY|SECRET|TOKEN|PASSWORD|CREDENTIALS)(?:_[A-Z\d]{1,12})?(?:=|: )${LITERAL}([^\s"'\x60]{4,})`,
  String.raw`(?:_KEY|_PASS|_PWD|CREDENTIALS)=(["'])${LITERAL}((?:(?!\1).){4,500}?)\1`,
  // Vendors' keys, and JSON web tokens.
  String.raw`(?<![\w-])((?:AKIA|ASIA)[A-Z\d]{16}|SG\.[\w-]{20,}\.[\w-]{20,}|(?:xox[abeoprs]|xapp)-[\w-]{10,})`,
  String.raw`hooks\.slack\.com/services/([\w/]{20,})`,
  String.raw`(?<![\w-])((?:gh[pousr]|npm|lin_api|shp(?:at|ss|ca|pa)|ops)_[A-Za-z\d]{20,}|(?:github|dckr)_pat_[\w-]{20,})`,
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

/** The text with its secrets masked. `known` are the ranges of those that someone else has found in it. */
export function maskRanges(text: string, known: readonly (readonly [number, number])[]): string {
  const ranges = [...known];
  for (const pattern of [...PATTERNS, ...CASELESS_PATTERNS]) {
    for (let match = pattern.exec(text); match; match = pattern.exec(text))
      ranges.push(match.indices?.at(-1) ?? [0, 0]);
  }
  let kept = "";
  let from = 0;
  for (const [start, end] of ranges.sort((a, b) => a[0] - b[0])) {
    if (start >= from) kept += text.slice(from, start) + MASK;
    from = Math.max(from, end);
  }
  return kept + text.slice(from);
}

export const maskSecrets = (text: string): string => maskRanges(text, []);
