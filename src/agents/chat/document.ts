// Locates the messages of a plain log in its text, so that a fold changes no other character.
import type { JSONVisitor } from "jsonc-parser";
import { InputError } from "../../core/errors.ts";
import { assertShallow, isObject, type Json, tryParse } from "../../core/json.ts";
import { noteBroken } from "../../files/records.ts";

export interface LogItem {
  /** The message, or the line that holds it. */
  value: Json;
  line: number;
  start: number;
  end: number;
}

export interface ChatLog {
  source: string;
  isLines: boolean;
  items: LogItem[];
  broken: number[];
}

export async function parseLog(source: string, file: string): Promise<ChatLog> {
  const whole = tryParse(source.trim());
  assertShallow(whole);
  if (Array.isArray(whole) || (isObject(whole) && Array.isArray(whole.messages))) return parseDocument(source);
  if (/^\s*(\[|\{\s*\n)/.test(source)) {
    if (whole) throw new InputError(`${file} is not a session: it holds no list of messages.`);
    throw new InputError(`${file} is not valid JSON: ${await firstFault(source)}.`);
  }

  const log: ChatLog = { source, isLines: true, items: [], broken: [] };
  let offset = 0;
  source.split("\n").forEach((raw, index) => {
    const trimmed = raw.trim();
    const value = trimmed.startsWith("{") ? tryParse(trimmed) : undefined;
    assertShallow(value);
    const start = offset + raw.length - raw.trimStart().length;
    if (isObject(value)) log.items.push({ value, line: index + 1, start, end: start + trimmed.length });
    else if (trimmed) noteBroken(file, log.broken, index + 1);
    offset += raw.length + 1;
  });
  return log;
}

async function firstFault(source: string): Promise<string> {
  const { printParseErrorCode, visit } = await import("jsonc-parser");
  let fault = "it is nested too deeply";
  const onError: JSONVisitor["onError"] = (code, _offset, _length, line) => {
    fault = `${printParseErrorCode(code)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase()} at line ${line + 1}`;
    throw new Error(fault);
  };
  try {
    visit(source.replace(/^\ufeff/, " "), { onError }, { disallowComments: true });
  } catch {
    // Only throwing stops the visit.
  }
  return fault;
}

async function parseDocument(source: string): Promise<ChatLog> {
  const { visit } = await import("jsonc-parser");
  const items: LogItem[] = [];
  let depth = 0;
  let opened = { start: 0, line: 0 };
  let inList = false;
  const listDepth = source.trimStart().startsWith("[") ? 1 : 2;
  visit(source.replace(/^\ufeff/, " "), {
    onArrayBegin(_offset, _length, _line, _column, path) {
      if (++depth === listDepth) inList = listDepth === 1 || path()[0] === "messages";
    },
    onArrayEnd() {
      if (depth-- === listDepth) inList = false;
    },
    onObjectBegin(start, _length, line) {
      if (depth++ === listDepth) opened = { start, line: line + 1 };
    },
    onObjectEnd(offset) {
      if (--depth !== listDepth || !inList) return;
      items.push({ ...opened, end: offset + 1, value: JSON.parse(source.slice(opened.start, offset + 1)) });
    },
  });
  return { source, isLines: false, items, broken: [] };
}

/** What separates two items, in the file's own style. */
export function separatorOf({ source, isLines, items: [first, second] }: ChatLog): string {
  if (isLines) return source.includes("\r\n") ? "\r\n" : "\n";
  const gap = source.slice(first?.end, second?.start);
  return /^\s*,\s*$/.test(gap) ? gap : ",";
}
