// Locates the messages of a plain log in its text, so that a fold changes no other character.
import { type JSONVisitor, printParseErrorCode, visit } from "jsonc-parser";
import { InputError } from "../../core/errors.ts";
import { assertShallow, isObject, type Json, object, objects, tryParse } from "../../core/json.ts";
import { noteBroken } from "../../files/records.ts";
import { listKeyOf } from "./shapes.ts";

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
  /** The object that holds the list, if there is one. */
  document?: Json;
}

export async function parseLog(source: string, file: string): Promise<ChatLog> {
  const whole = tryParse(source.trim());
  assertShallow(whole);
  const key = isObject(whole) ? listKeyOf(whole) : undefined;
  if (Array.isArray(whole) || key) {
    const document = object(whole);
    return { ...parseDocument(source, objects(key ? document[key] : whole), key), document };
  }
  if (/^\s*(\[|\{\s*\n)/.test(source)) {
    if (whole) throw new InputError(`${file} is not a session: it holds no list of messages.`);
    throw new InputError(`${file} is not valid JSON: ${firstFault(source)}.`);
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

function firstFault(source: string): string {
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

/** Finds where each of the list's values stands. */
function parseDocument(source: string, values: Json[], key?: string): ChatLog {
  const listDepth = key ? 1 : 0;
  let items: LogItem[] = [];
  let opened = { start: 0, line: 0 };
  let [depth, inList] = [0, !key];
  visit(source.replace(/^\ufeff/, " "), {
    onObjectProperty(name) {
      if (!key || depth !== 1) return;
      inList = name === key;
      // Of two fields with one name, the last counts.
      if (inList) items = [];
    },
    onArrayBegin: () => void depth++,
    onArrayEnd: () => void depth--,
    onObjectBegin(start, _length, line) {
      if (depth++ === listDepth + 1) opened = { start, line: line + 1 };
    },
    onObjectEnd(offset) {
      if (--depth === listDepth + 1 && inList)
        items.push({ ...opened, end: offset + 1, value: values[items.length] ?? {} });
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
