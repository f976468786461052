// Finds the secrets that Secretlint does not: those that only their place gives away, as in a command, a header or a
// settings file, and keys that a clip or a tool's line numbers broke up.
import { isPlaceholder, isSecretAssignment, looksGenerated, looksRandom } from "./assignments.ts";

export interface SecretRange {
  kind: string;
  start: number;
  end: number;
  /** It may be a variable and no value, so the same word elsewhere is left alone. */
  isWord?: boolean;
}

interface Rule {
  kind: string;
  /** Its group `value` is the secret. */
  pattern: RegExp;
  accepts(value: string, match: RegExpExecArray): boolean;
}

const rule = (kind: string, source: string, flags = "", accepts: Rule["accepts"] = isValue): Rule => ({
  kind,
  pattern: new RegExp(source, `dgm${flags}`),
  accepts,
});

function isValue(value: string): boolean {
  return !isPlaceholder(value);
}

const QUOTE = String.raw`\\?["'\x60]`;
/** A quoted string, or else a run of characters that `bare` allows. Quotes may be escaped, as they are within JSON. */
const valueWith = (bare: string) =>
  String.raw`(?<quote>${QUOTE})?(?<value>(?<=["'\x60])(?:(?!\k<quote>).){1,500}(?=\k<quote>)|(?<!["'\x60])${bare}{1,500})`;
const ARGUMENT = valueWith(String.raw`[^\s"'\x60;&|\\]`);
const ASSIGNED = valueWith(String.raw`[^\s"'\x60;&,(){}<>[\]\\]`);
/** The rest of one command, which a backslash may continue on the next line. */
const SAME_COMMAND = String.raw`(?:[^\n|;&\\]|\\\n?){0,300}?\s`;
/** A tool may number the lines of a file. */
const LINE_START = String.raw`^[ \t]*(?:\d+[→\t:|][ \t]*)?`;
const NAME_END = "(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key|credentials?|auth|pat)(?:[_-][a-z\\d]{1,12})?";
/** An assignment, perhaps after a type or in bold, a fallback for a variable, or the start of a block in YAML. */
const SIGN = String.raw`: ?[|>]-?\n[ \t\d→]{1,20}|\*{0,2}[ \t]{0,20}(?:=>|:=|(?:: ?\w{1,12} )?=(?![=~])|:-|:(?![:?])\*{0,2}|(?:\|\||\?\?)(?= ?["']))[ \t]{0,20}`;

const isNamedSecret = (value: string, { groups = {} }: RegExpExecArray): boolean =>
  isSecretAssignment({ name: groups.name ?? "", value, isLiteral: true, isAlone: false });

/** The pattern starts at the name's last word, which is far quicker to find than the start of any name. */
function isAssignedSecret(value: string, { 0: matched, index, input, groups = {} }: RegExpExecArray): boolean {
  const before = input.slice(Math.max(0, index - 80), index);
  const start = /(?:\b(?:api|access|secret) |[\w.-]*)$/i.exec(before)?.[0] ?? "";
  const name = start + groups.name;
  const after = input.slice(index + matched.length, index + matched.length + 4);
  if (!groups.quote && /^[([<]/.test(after)) return false;
  // In Markdown, what follows "the tests pass:" is a command.
  if (groups.quote === "`" && (/\s/.test(value) || /^pass$/i.test(name))) return false;
  const lead = before.slice(0, before.length - start.length);
  const isSetting = groups.sign === "=" && (/^-|^[A-Z\d_]+$/.test(name) || /[;?&]$/.test(lead));
  const isAlone = /(?:^|\n|\\n)[\s\d→|:+*-]*$/.test(lead) && /^(?:$|\r?\n|\\n| +#)/.test(after);
  return isSecretAssignment({ name, value, isLiteral: !!groups.quote || isSetting, isAlone });
}

/** A word that follows "the password is" is usually "wrong" or "stored". */
function isToldSecret(value: string, { 0: matched, index, input, groups = {} }: RegExpExecArray): boolean {
  if (isPlaceholder(value) || value.length < 4) return false;
  const isOdd = /\d|[!@#$%^&*+=]|[a-z][A-Z]/.test(value) && !/^\d+-[a-z]+$|\w\.\w|\(/.test(value);
  const endsSentence = /^(?:[.,]?\s*$|[.,]\s)/.test(input.slice(index + matched.length).split("\n", 1)[0] ?? "");
  const isPassword = /^pass/i.test(matched);
  const isAdjective =
    /(?:ed|ing|en|ble|al|ive|ent|ant|ary|ory|ect|ly)$|^(?:wrong|right|empty|blank|valid|invalid|weak|strong|short|long|safe|secure|secret|fine|good|okay|sent|gone|here|there|unset|stale|known|unknown)$/i;
  if (!isPassword) return looksGenerated(value) || (isOdd && /\d/.test(value) && value.length >= 8);
  return !!groups.quote || isOdd || (endsSentence && !isAdjective.test(value));
}

/** A full line of a PEM or OpenSSH key. A hash is as long, but has only hexadecimal digits. */
const KEY_LINE = String.raw`(?![\da-fA-F]{64})[A-Za-z\d+/]{64}(?:[A-Za-z\d+/]{6})?`;
const WHOLE_KEY_LINE = new RegExp(`^${KEY_LINE}$`);
/** Reaches over one such line and its number. */
const NEXT_LINE = 100;

/** By chance a line of a key can read as a path or as words, so the lines beside it speak for it too. */
function isPartOfKey(_value: string, { 0: matched, index, input }: RegExpExecArray): boolean {
  return input
    .slice(Math.max(0, index - NEXT_LINE), index + matched.length + NEXT_LINE)
    .split(/[\s→]|\\n/)
    .some((line) => WHOLE_KEY_LINE.test(line) && !/^\/\w+\/\w+\//.test(line) && looksGenerated(line));
}

const RULES = [
  rule(
    "named secret",
    String.raw`(?<name>${NAME_END})(?:${QUOTE}\]?)?(?<sign>${SIGN})${ASSIGNED}`,
    "i",
    isAssignedSecret,
  ),
  // Kubernetes' `name` and `value`, and the same pair in JSON or XML.
  rule(
    "named secret",
    String.raw`\b(?:name|key)(?:${QUOTE})?[:=] ?(?:${QUOTE})?(?<name>[\w.-]{3,80})(?:${QUOTE})?,?(?:[\s\d→]|\\n){1,60}(?:${QUOTE})?value(?:${QUOTE})?[:=] ?${ARGUMENT}`,
    "i",
    isNamedSecret,
  ),
  rule("named secret", String.raw`<(?<name>[\w:.-]{3,60})>(?<value>[^<\n]{4,500})</\k<name>>`, "", isNamedSecret),
  rule(
    "named secret",
    String.raw`\b(?:define|[spg][eu]tenv|environ\.get|setProperty)\( ?${QUOTE}(?<name>[\w.]{3,80})${QUOTE}, ?(?=${QUOTE})${ARGUMENT}`,
    "",
    isNamedSecret,
  ),
  rule(
    "named secret",
    String.raw`(?:\b(?:config(?:ure)? set|ENV|setx?) +| -(?=-))(?<name>[\w./:-]{3,80}) (?![-=])${ARGUMENT}`,
    "",
    (value, match) => isNamedSecret(value, match) && !/^(?:flag|option|argument|and|with|from|[A-Z_]+)$/.test(value),
  ),
  rule("password", String.raw`\b(?:mysql|mariadb)\w*${SAME_COMMAND}-p(?!\d+:\d)${ARGUMENT}`),
  rule(
    "password",
    String.raw`\b(?:sshpass(?= -p)|(?:docker|podman|az|oc|registry) login|mongo(?:sh|dump|restore)?(?= ))${SAME_COMMAND}-p ?${ARGUMENT}`,
  ),
  rule(
    "password",
    String.raw`\b(?:redis-cli${SAME_COMMAND}-a|sqlcmd${SAME_COMMAND}-P|ldap\w+${SAME_COMMAND}-w|requirepass|storepass) ${ARGUMENT}`,
  ),
  rule(
    "password",
    String.raw`\b(?:echo|printf)(?: -n)? (?:\w+:)?${ARGUMENT}["']? ?\| ?(?:sudo -S|(?:sudo )?chpasswd|[^\n|]{0,200}--password-stdin)`,
  ),
  rule("password", String.raw`\bcurl${SAME_COMMAND}(?:-[a-zA-Z]*u|--user)[ =]?["']?[^\s:"']*:(?<value>[^\s"'\x60\\]+)`),
  rule(
    "password",
    String.raw`\b(?:IDENTIFIED (?:WITH \w+ )?BY|(?:WITH|ENCRYPTED|LOGIN|(?:USER|ROLE) \S+) PASSWORD) (?=')${ARGUMENT}`,
    "i",
  ),
  // .netrc, then .pgpass.
  rule(
    "password",
    String.raw`\b(?:login[ \t]+\S+[\s\d→]+|(?=password[ \t]+\S+[\s\d→]+login\b))password[ \t]+(?<value>\S+)`,
    "",
    (value, { input, index }) =>
      isValue(value) &&
      /\bmachine\s+\S+[\s\d→]+$|\bdefault[\s\d→]+$/.test(input.slice(Math.max(0, index - 200), index)),
  ),
  rule(
    "password",
    String.raw`:(?<=(?:${LINE_START}|["' ])(?:[a-z][\w.-]*|[\d.]{7,15}|\*):)(?:\d{4,5}|\*):(?:[a-z_][\w-]*|\*):(?:[a-z_][\w-]*|\*):(?<value>[^\s:"']{4,})(?=$|["'])`,
  ),
  rule("password", String.raw`://[^\s/:@]{0,100}:(?<value>[^\s/"']{1,200})@`),
  rule("password", String.raw`:(?<=\w:)(?<value>[^\s:"']{1,200})@(?:tcp|unix)\(`),
  rule(
    "secret in a sentence",
    String.raw`\b(?:pass(?:word|phrase|code)|token|secret|key)(?: (?:for|of|to|on)(?: [\w.@-]+){1,4})? (?:is|was)(?: now)?:? (?<quote>["'\x60“])?(?<value>[^\s"'\x60”]*[^\s"'\x60”.,;:)?])`,
    "i",
    isToldSecret,
  ),
  // Whatever the command or the language: a random string shortly after a word for a secret.
  rule(
    "secret in a sentence",
    String.raw`(?:pass|secret|token|key|salt|login|auth|credential|contraseña|пароль|密码|パスワード)[^\n]{0,60}?(?<![\w/.+@=\\-])(?<value>(?=[a-z]*\d+[a-z]+\d)[a-z\d!#%^+]{8,64})(?![\w/@=-]|\.\w)`,
    "i",
    looksRandom,
  ),
  rule(
    "authorization header",
    String.raw`(?:authorization(?:${QUOTE})?[:=] ?(?:${QUOTE})?(?:basic|token|apikey)|bearer) (?<value>[\w+/.~=-]{8,})`,
    "i",
    (value) => /\d|=$/.test(value) || /[a-z][A-Z].*[a-z][A-Z]/.test(value) || looksGenerated(value),
  ),
  rule(
    "cookie",
    String.raw`[=](?<=(?:cookie["']?: ?|--cookie |curl .{0,200}-b )["']?(?:[\w.-]+=[^\s;]*; ?){0,20}(?<name>[\w.-]+)=)(?<value>[\w%+/=.:~-]{8,})`,
    "i",
    (value, { groups = {} }) =>
      !/^(?:domain|path|expires|max-age|samesite)$/i.test(groups.name ?? "") && isValue(value),
  ),
  // A parameter of an address, Sentry's DSN, and the secret part of a webhook.
  rule(
    "key in an address",
    String.raw`[?&](?:key|sig|signature|code|X-Amz-Signature)=(?<value>[\w%+/=.~-]{12,})`,
    "",
    (value) => /\d/.test(value) || looksGenerated(value),
  ),
  rule("key in an address", String.raw`://(?<value>\w{20,})@`),
  rule(
    "webhook",
    String.raw`(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks|\.office\.com/webhook\w*|hooks\.zapier\.com/hooks/catch)/(?:[\w@-]+/){1,5}(?<value>[\w-]{6,})`,
  ),
  rule("key", String.raw`(?:\b|bot)(?<value>\d{8,10}:AA[\w-]{30,})`),
  // Vendors' prefixes at any length, since Secretlint knows only whole keys, and JSON web tokens.
  rule(
    "key",
    String.raw`(?<![\w-])(?<value>(?:AKIA|ASIA)[A-Z\d]{16}|SG\.[\w-]{20,}\.[\w-]{20,}|(?:xox[abeoprs]|xapp)-[\w-]{10,}|(?:gh[pousr]|npm)_[A-Za-z\d]{20,}|(?:sk-|[sr]k_(?:live|test)_|(?:github|dckr)_pat_|whsec_|AIza|ya29\.|glpat-|gsk_|hf_|xai-|pypi-)(?=[\w-]{0,40}[A-Z\d])[\w-]{20,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})`,
  ),
  // A private key, and the full and the last lines of one that is not whole.
  rule(
    "private key",
    "-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?<value>[^<]{40,12000}?)-----END",
    "",
    () => true,
  ),
  rule("private key", String.raw`(?:^|[\s→]|\\n)(?<value>${KEY_LINE})(?=$|\\n)`, "", isPartOfKey),
  rule(
    "private key",
    String.raw`-----END (?<=(?<value>[A-Za-z\d+/=]{1,70})(?:\r?\n[ \t\d→]{0,12}|\\n)-----END )[A-Z ]{0,20}PRIVATE KEY`,
    "",
    () => true,
  ),
];

export function findByRules(text: string): SecretRange[] {
  const ranges: SecretRange[] = [];
  for (const { kind, pattern, accepts } of RULES) {
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [start = 0, end = 0] = match.indices?.groups?.value ?? [];
      const { quote, sign = "=" } = match.groups ?? {};
      const value = text.slice(start, end);
      const isWord = !quote && sign !== "=" && /^[a-z]{1,11}$/i.test(value);
      if (accepts(value, match)) ranges.push({ kind, start, end, isWord });
      // What was taken for a value may itself hold a name and its secret.
      else pattern.lastIndex = Math.max(start, match.index + 1);
    }
  }
  return ranges;
}
