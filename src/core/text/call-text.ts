// A tool call written out, for a person or a model to read.
import { assertShallow, isObject } from "../json.ts";

interface NamedCall {
  id?: string;
  name: string;
  args: unknown;
}

export function argumentText({ args }: NamedCall): string {
  assertShallow(args);
  return typeof args === "string" ? args : (JSON.stringify(args) ?? "");
}

/** Strings are shown as they are: JSON's escapes cost tokens, and hide a secret's shape from the mask. */
export function callText(call: NamedCall): string {
  if (!isObject(call.args)) return `${call.name}\n${argumentText(call)}`;
  const lines = Object.entries(call.args).map(([name, args]) => `${name}: ${argumentText({ name, args })}`);
  return [call.name, ...lines].join("\n");
}
