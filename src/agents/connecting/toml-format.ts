// TOML is edited by whole statements. The parser gives no positions, so it is asked where each statement ends.
import { parse, stringify } from "smol-toml";
import { isObject, type Json } from "../../core/json.ts";
import { detectLineEnd, type Format, type SettingPath } from "./format.ts";

const parseToml = (source: string): Json => parse(source, { integersAsBigInt: "asNeeded" });

function tryParseToml(source: string): Json | undefined {
  try {
    return parseToml(source);
  } catch {
    return undefined;
  }
}

/** A header, a key with its value, a comment or a blank line. Its text starts with the line end before it. */
interface Statement {
  text: string;
  isHeader: boolean;
  /** The longest path that holds all that it defines. Empty for a comment or a blank line. */
  path: string[];
}

function followSoleKeys(value: unknown): string[] {
  const [only, ...others] = isObject(value) ? Object.entries(value) : [];
  return only && !others.length ? [only[0], ...followSoleKeys(only[1])] : [];
}

function splitStatements(source: string): Statement[] {
  const statements: Statement[] = [];
  let table: string[] = [];
  let text = "";
  for (const line of source.split(/(?=\r\n|(?<!\r)\n)/)) {
    text += line;
    // An array or a string that spans lines does not parse until its last line is there.
    const value = tryParseToml(text);
    if (!value) continue;
    const keys = followSoleKeys(value);
    const isHeader = text.trimStart().startsWith("[");
    if (isHeader) table = keys;
    statements.push({ text, isHeader, path: isHeader || !keys.length ? keys : [...table, ...keys] });
    text = "";
  }
  return statements;
}

/** The comments of a statement, each on a line of its own. A `#` starts one if the statement means the same without it. */
function extractComments({ text }: Statement, lineEnd: string): string {
  const meaning = (source: string) => stringify(tryParseToml(source) ?? {});
  const lines = text.split(/\r?\n/);
  const comments = lines.flatMap((line, at) => {
    const isComment = ({ index }: RegExpExecArray) =>
      meaning(lines.with(at, line.slice(0, index)).join("\n")) === meaning(lines.join("\n"));
    const start = [...line.matchAll(/#/g)].find(isComment);
    return start ? lineEnd + line.slice(start.index) : [];
  });
  return comments.join("");
}

function insert(source: string, path: SettingPath, value: unknown): string {
  const lineEnd = detectLineEnd(source);
  const nested = path.reduceRight((inner, key) => ({ [key]: inner }), value);
  const table = stringify(nested).trim().replaceAll("\n", lineEnd);
  if (!source) return table + lineEnd;
  const body = source.replace(/\r?\n$/, "");
  return body + lineEnd + lineEnd + table + source.slice(body.length);
}

function remove(source: string, path: SettingPath): string {
  const statements = splitStatements(source);
  const isRemoved = (statement?: Statement) => !!statement && path.every((key, at) => statement.path[at] === key);
  const texts = statements.map((statement, at) => {
    if (isRemoved(statement)) return extractComments(statement, detectLineEnd(source));
    const next = statements[at + 1];
    const isSpacer = /^\r?\n$/.test(statement.text) && at > 0 && next?.isHeader && isRemoved(next);
    return isSpacer ? "" : statement.text;
  });
  return isRemoved(statements[0]) ? texts.join("").replace(/^\r?\n/, "") : texts.join("");
}

export const tomlFormat: Format = {
  name: "TOML",
  blank: "",
  parse: parseToml,
  insert,
  remove,
};
