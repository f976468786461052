// JSON with comments. The library's own `modify` reformats the neighbours of an edit and drops their comments.
import { findNodeAtLocation, type Node, type ParseError, parse, parseTree, visit } from "jsonc-parser";
import { isObject } from "../../core/json.ts";
import { detectLineEnd, type Format, type SettingPath } from "./format.ts";

const OPTIONS = { allowTrailingComma: true };

interface Span {
  offset: number;
  length: number;
}

const findEnd = ({ offset, length }: Span): number => offset + length;

function findNode(source: string, path: SettingPath): Node {
  const root = parseTree(source, [], OPTIONS);
  const node = root && findNodeAtLocation(root, path);
  if (!node) throw new Error(`There is no ${path.join(".")}.`);
  return node;
}

/** The commas and comments between two offsets. */
function scanBetween(source: string, start: number, end: number) {
  const commas: number[] = [];
  const comments: Span[] = [];
  const isInside = (offset: number) => offset >= start && offset < end;
  visit(
    source,
    {
      onSeparator: (character, offset) => void (character === "," && isInside(offset) && commas.push(offset)),
      onComment: (offset, length) => void (isInside(offset) && comments.push({ offset, length })),
    },
    OPTIONS,
  );
  return { commas, comments };
}

const findIndent = (source: string, offset: number): string =>
  /^[ \t]*/.exec(source.slice(source.lastIndexOf("\n", offset) + 1))?.[0] ?? "";

/** The new member is laid out as its container is: on lines of its own, or on the container's one line. */
function insert(source: string, path: SettingPath, value: unknown): string {
  const parent = findNode(source, path.slice(0, -1));
  const last = parent.children?.at(-1);
  const afterLast = last ? findEnd(last) : parent.offset + 1;
  const closing = findEnd(parent) - 1;
  const at = source.slice(0, closing).trimEnd().length;
  const hasTrailingComma = scanBetween(source, afterLast, closing).commas.length > 0;
  const key = parent.type === "object" ? `${JSON.stringify(path.at(-1))}: ` : "";
  const unit = /^[ \t]+(?=")/m.exec(source)?.[0] ?? "  ";
  const newLine = detectLineEnd(source) + findIndent(source, parent.offset) + unit;
  const member = source.slice(parent.offset, closing).includes("\n")
    ? `\n${key}${JSON.stringify(value, null, unit)}`.replaceAll("\n", newLine)
    : key + JSON.stringify(value);
  const [before, after] = hasTrailingComma ? ["", ","] : [last ? "," : "", ""];
  return source.slice(0, afterLast) + before + source.slice(afterLast, at) + member + after + source.slice(at);
}

function remove(source: string, path: SettingPath): string {
  const value = findNode(source, path);
  const member = value.parent?.type === "property" ? value.parent : value;
  const parent = findNode(source, path.slice(0, -1));
  const siblings = parent.children ?? [];
  const next = siblings.find(({ offset }) => offset > member.offset);
  const previous = siblings.findLast(({ offset }) => offset < member.offset);
  const gapBefore = scanBetween(source, previous ? findEnd(previous) : parent.offset, member.offset);
  const [commaAfter] = scanBetween(source, findEnd(member), next?.offset ?? findEnd(parent)).commas;
  const comma = commaAfter ?? gapBefore.commas[0];

  const cut = (from: number, to: number) =>
    comma !== undefined && comma >= from && comma < to
      ? source.slice(from, comma) + source.slice(comma + 1, to)
      : source.slice(from, to);
  const start = source.slice(0, member.offset).trimEnd().length;
  const newLine = detectLineEnd(source) + findIndent(source, member.offset);
  const inner = scanBetween(source, member.offset, findEnd(member)).comments;
  const kept = inner.map((comment) => newLine + source.slice(comment.offset, findEnd(comment))).join("");
  const rest = cut(findEnd(member), source.length);
  // Whatever follows on the member's line must not end up inside a comment before it.
  const needsBreak =
    (kept || gapBefore.comments.some(({ offset }) => source[offset + 1] === "/")) && !/^\r?\n/.test(rest);
  return cut(0, start) + kept + (needsBreak ? newLine : "") + rest;
}

export const jsonFormat: Format = {
  name: "JSON",
  blank: "{\n}\n",
  parse(source) {
    const errors: ParseError[] = [];
    const root: unknown = parse(source, errors, OPTIONS);
    if (errors.length || !isObject(root)) throw new Error("It is not a JSON object.");
    return root;
  },
  insert,
  remove,
};
