// Decides whether a value that is given to a name is a secret, or ordinary code such as a type or a variable.

/** Whatever such a name is given is a secret, even a plain word. */
const PASSWORD_NAME =
  /(?:(?<!1)passw(?:or)?d|passphrase|(?<![a-z])pass|[_.-]pwd?|secret|(?:api|access|secret|private|account|auth|master|license|signing|encryption)[_. -]?key)(?:[_-](?:live|prod|test|dev|base|data|\d+))?$/i;
/** These also name counters, lexers' tokens and cache keys, so the value has to look the part. */
const TOKEN_NAME = /(?:token|credentials?|^pwd|(?<![a-z])(?:auth|pat))(?:[_-](?:live|prod|test|dev|\d+))?$/i;
const KEY_NAME = /(?:_KEY|[_-]key|[a-z]Key|key-data)$/;

/** A variable, a template's slot, a path, or a stand-in that someone wrote in a secret's place. */
const REFERENCE =
  /^(?:\$[A-Za-z_][\w.[\]/-]*$|\$\(|\{.*\}$|\{\{|%\(?\w+[%)]|[<[]|~?\.{0,2}\/[\w.-]+\/|[a-z]:\\|https?:|[*x.•…]+$|your[_ -]|process\.env|os\.(?:environ|getenv))|\$\{|\.\.\.|<\w+>|xxxx|redacted/i;
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|yes|no|str|string|text|bool|boolean|int|number|any|unknown|object|await|new|required|optional|unset|dummy)$/i;
/** `user.password`, `Uint8Array`, `hashedPassword`, `DB_PASSWORD`: a name that is only a name of something else. */
const CODE_NAME =
  /^[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)+!?$|^&|^(?=[a-z_]+(?:\d{1,2}[a-z_]+)?$).*(?:pass|pwd|secret|token|key|str|array|buffer|bytes|hash|value)/i;

export const isPlaceholder = (value: string): boolean => REFERENCE.test(value) || KEYWORD.test(value);

const hasLettersAndDigits = (value: string): boolean => /\d/.test(value) && /[a-z]/i.test(value);

/** Whether a program, and not a person, made the value up. */
export function looksGenerated(value: string): boolean {
  if (value.length < 16 || !/^[\w+/=.~-]+$/.test(value)) return false;
  const words = value.match(/[A-Z]?[a-z]{3,}|[A-Z]{3,}|\d{4,}|[_./-]/g) ?? [];
  return /^[\da-f-]{32,}$/i.test(value) || words.join("").length < 0.8 * value.length;
}

/** As generated passwords are, and names, hashes and versions are not: both cases, digits, and few words. */
export function looksRandom(value: string): boolean {
  const words = value.match(/[A-Z]?[a-z]{3,}|[A-Z]{3,}/g) ?? [];
  return /[A-Z]/.test(value) && /[a-z]/.test(value) && words.join("").length < 0.5 * value.length;
}

export interface Assignment {
  name: string;
  value: string;
  /** The value is data for certain: it is quoted, or stands in a command, an environment file or markup. */
  isLiteral: boolean;
  /** It is all that its line holds, as in YAML or an INI file. */
  isAlone: boolean;
}

export function isSecretAssignment({ name, value, isLiteral, isAlone }: Assignment): boolean {
  if (value.length < 4 || isPlaceholder(value) || (!isLiteral && CODE_NAME.test(value))) return false;
  // A test's result, the shell's folder, and a word of a sentence.
  if (!isLiteral && (/^(?:PASS|PWD)$/.test(name) || (/^pass$/i.test(name) && !isAlone))) return false;
  if (PASSWORD_NAME.test(name)) {
    // A label or a constant, such as `password: "Enter your password"` or `API_KEY = "api_key"`.
    if (/^[a-z _.-]+$/i.test(value) && /(?:pass(?:word)?|secret|key)$|password /i.test(value)) {
      return isLiteral && /^[A-Z\d_]+$/.test(name) && /^[a-z]+$/.test(value);
    }
    // People choose words for passwords, but not for keys.
    const mayBeWord = isAlone && /pass|pw/i.test(name) && !/^(?:[A-Z][a-z]+){2,}$/.test(value);
    return (
      isLiteral ||
      mayBeWord ||
      (/[^A-Za-z_]/.test(value) && (isAlone || hasLettersAndDigits(value))) ||
      looksGenerated(value)
    );
  }
  // `OAuth2Client` and `base64url` are names.
  if (!isLiteral && /^[A-Za-z]+\d+[A-Za-z]{3,}$/.test(value)) return looksGenerated(value) && looksRandom(value);
  // `PASSWORD_ADMIN` holds a password, and `PASSWORD_FILE` does not.
  if (
    /^[A-Z\d_]+$/.test(name) &&
    PASSWORD_NAME.test(name.replace(/_[^_]+$/, "")) &&
    !/_(?:ID|NAME|ALGO\w*|HASH\w*)$/.test(name)
  )
    return /^[^\s./]{8,}$/.test(value) && hasLettersAndDigits(value);
  if (TOKEN_NAME.test(name)) return looksGenerated(value) || (/^[!-~]{8,}$/.test(value) && hasLettersAndDigits(value));
  return KEY_NAME.test(name) && !/public/i.test(name) && looksGenerated(value);
}
