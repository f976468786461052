#!/usr/bin/env node
import { CommanderError } from "commander";
import { InputError } from "../core/errors.ts";
import { explain } from "../core/explain-error.ts";
import { warn } from "./command.ts";
import { program } from "./commands.ts";

function fail(message: string): void {
  warn(message);
  if (process.argv.includes("--json")) console.log(JSON.stringify({ error: message }));
  process.exitCode = 2;
}

function describeMistake({ code, message }: CommanderError): string {
  const mistake = code === "commander.help" ? "Name a command" : message.replace(/^error: |\.$/g, "");
  return `${mistake.replace("\n", " ")}. See foldcheck --help.`;
}

await program.parseAsync().catch((error) => {
  if (!(error instanceof CommanderError)) fail(explain(error));
  // Help and the version end the parse in the same way as a mistake does.
  else if (error.exitCode) fail(explain(new InputError(describeMistake(error))));
});
