#!/usr/bin/env node
import { parseArgs } from "node:util";
import { InputError } from "../core/errors.ts";
import { explain } from "../core/explain-error.ts";
import { type Flags, printable, warn } from "./command.ts";
import { COMMANDS, type Command } from "./commands.ts";

const usage = (name: string, { operands }: Command) => ["foldcheck", name, ...operands].join(" ");

function help(only?: string): string {
  const sections = Object.entries(COMMANDS)
    .filter(([name]) => !only || name === only)
    .map(([name, command]) => {
      const options = Object.entries(command.options ?? {}).map(
        ([option, [value, about]]) => `    ${`--${option} ${value}`.padEnd(25)} ${about}`,
      );
      return [usage(name, command), `  ${command.about}`, ...options].join("\n");
    });
  const closing =
    "FILE is a session's file, its id or the start of that, or a folder, which stands for its current session.\n" +
    "Left out, it is the current folder.\n" +
    "With --json, standard output is one JSON value.\n" +
    "Exit status: 0 done; 1 the verdict is fail, a claim is in doubt, or a commit was refused; 2 bad usage or input.";
  return [...sections, closing].join("\n\n");
}

async function main(args: string[]): Promise<number> {
  const [name = "", topic] = args.filter((arg) => !arg.startsWith("-"));
  const given = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (name === "help") console.log(help(topic && Object.hasOwn(COMMANDS, topic) ? topic : undefined));
  else if (given.includes("--help") || given.includes("-h")) console.log(help(command && name));
  else if (given.includes("--version"))
    console.log((await import("../../package.json", { with: { type: "json" } })).default.version);
  else if (command) return run(name, command, args);
  else {
    const problem = name ? `There is no command "${name}"` : "Name a command";
    throw new InputError(`${problem}. The commands are ${Object.keys(COMMANDS).join(", ")}. See foldcheck --help.`);
  }
  return 0;
}

async function run(name: string, command: Command, args: string[]): Promise<number> {
  const declared = Object.entries({ ...command.options, json: [""] });
  const options = Object.fromEntries(
    declared.map(([key, [value]]) => [key, { type: value ? "string" : "boolean" } as const]),
  );
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const type = Object.hasOwn(options, token.name) ? options[token.name]?.type : undefined;
    const { rawName, value, inlineValue } = token;
    if (!type) throw new InputError(`${name} has no option ${rawName}. See foldcheck ${name} --help.`);
    if (type === "boolean" && inlineValue) throw new InputError(`${rawName} takes no value.`);
    const mayBeEmpty = value === "" && command.options?.[token.name]?.[0] === "TEXT";
    const isMissing = value ? !inlineValue && value.startsWith("--") : !mayBeEmpty;
    if (type === "string" && isMissing) throw new InputError(`${rawName} needs a value.`);
  }
  const operands = positionals.slice(1);
  const least = command.operands.filter((operand) => !operand.startsWith("[")).length;
  const most = command.operands.at(-1)?.endsWith("...") ? Infinity : command.operands.length;
  if (operands.length < least || operands.length > most) throw new InputError(`Usage: ${usage(name, command)}`);

  const { json, lines, failed } = await (await command.load())(operands, values as Flags);
  console.log(values.json ? JSON.stringify(json) : printable(lines.filter((line) => line !== undefined).join("\n")));
  return failed ? 1 : 0;
}

process.exitCode = await main(process.argv.slice(2)).catch((error) => {
  warn(explain(error));
  if (process.argv.includes("--json")) console.log(JSON.stringify({ error: explain(error) }));
  return 2;
});
