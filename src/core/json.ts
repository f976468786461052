// Readers for values of unknown shape. Each gives an empty value for the wrong type, so no parser throws.
import { InputError } from "./errors.ts";

export type Json = Record<string, unknown>;

export const MAX_NESTING = 500;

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

export function tryParse(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}

/** Refuses a value that would overflow the stack of whatever walks it later. */
export function assertShallow(value: unknown, depth = 0): void {
  if (typeof value !== "object" || value === null) return;
  if (depth >= MAX_NESTING) throw new InputError(`A value is nested more than ${MAX_NESTING} levels deep.`);
  for (const child of Object.values(value)) assertShallow(child, depth + 1);
}
