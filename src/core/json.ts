// Readers for values of unknown shape. Each gives an empty value for the wrong type, so no parser throws.
import { InputError } from "./errors.ts";

export type Json = Record<string, unknown>;

const MAX_NESTING = 500;

export const isObject = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const object = (value: unknown): Json => (isObject(value) ? value : {});
export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const objects = (value: unknown): Json[] => list(value).filter(isObject);
export const strings = (value: unknown): string[] => list(value).filter((item) => typeof item === "string");
export const text = (value: unknown): string => (typeof value === "string" ? value : "");
export const count = (value: unknown): number =>
  typeof value === "number" && Number.isFinite(value) && value > 0 ? value : 0;

/** Epoch milliseconds from an ISO string or a number. */
export const instant = (value: unknown): number | undefined => count(value) || Date.parse(text(value)) || undefined;

/** Parsing takes a hundred times the size of a text that only opens brackets, so a long one is looked at first. */
const LONG_SOURCE = 2 ** 20;

const tooDeep = () =>
  new InputError(`A value is nested more than ${MAX_NESTING} levels deep, the most that Foldcheck reads.`);

/** `undefined` if it is not JSON. */
export function tryParse(source: string): unknown {
  if (source.length > LONG_SOURCE) assertShallowSource(source);
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}

function assertShallowSource(source: string): void {
  for (let at = 0, depth = 0; at < source.length; at++) {
    const character = source[at];
    if (character === '"') at = endOfString(source, at);
    else if (character === "]" || character === "}") depth--;
    else if ((character === "[" || character === "{") && ++depth > MAX_NESTING) throw tooDeep();
  }
}

function endOfString(source: string, start: number): number {
  for (let at = source.indexOf('"', start + 1); at >= 0; at = source.indexOf('"', at + 1)) {
    let escapes = 0;
    while (source[at - escapes - 1] === "\\") escapes++;
    if (escapes % 2 === 0) return at;
  }
  return source.length;
}

/** Refuses a value that would overflow the stack of whatever walks it later. */
export function assertShallow(value: unknown, depth = 0): void {
  if (typeof value !== "object" || value === null) return;
  if (depth >= MAX_NESTING) throw tooDeep();
  for (const child of Object.values(value)) assertShallow(child, depth + 1);
}
