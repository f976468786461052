import { diagnose } from "../engine/connect.ts";
import { canonical } from "../engine/status.ts";
import type { RunCommand } from "./command.ts";

export const doctor: RunCommand = async ([folder = "."]) => {
  const json = await diagnose({ workspaces: [await canonical(folder)], chatGlobs: [] });
  const width = Math.max(...json.map(({ name }) => name.length));
  const lines = json.map(({ name, ok, message }) => `${ok ? "ok   " : "to do"}  ${name.padEnd(width)}  ${message}`);
  return { json, lines: lines.length ? lines : ["No coding agent that Foldcheck knows was found on this machine."] };
};
