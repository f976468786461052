import type { Json } from "../../core/json.ts";

export type SettingPath = (string | number)[];

/** Edits the text of a settings file in place. `remove` is the exact inverse of `insert`, and keeps every comment. */
export interface Format {
  name: string;
  /** What an empty file is filled from. */
  blank: string;
  /** Throws if the text is not valid. */
  parse(source: string): Json;
  /** Adds a key, or with a number an element, after all the others. Only the path's last step may be missing. */
  insert(source: string, path: SettingPath, value: unknown): string;
  remove(source: string, path: SettingPath): string;
}

export const detectLineEnd = (source: string): string => (source.includes("\r\n") ? "\r\n" : "\n");
