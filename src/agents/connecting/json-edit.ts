import { applyEdits, type JSONPath, modify } from "jsonc-parser";
import type { Json } from "../../core/json.ts";

/** Sets or removes one value in a JSON file's text, and keeps its comments, indentation and byte order mark. */
export function edited(source: string, path: JSONPath, value: Json | undefined): string {
  const [, mark = "", json = ""] = /^(\uFEFF?)(.*)$/s.exec(source) ?? [];
  const indent = /^[ \t]+/m.exec(json)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length };
  return mark + applyEdits(json, modify(json, path, value, { formattingOptions }));
}
