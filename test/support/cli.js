import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** Runs the built command line in a scratch. `json` is the parsed output when `--json` was given. */
export async function foldcheck(scratch, ...args) {
  const result = await scratch.run(process.execPath, [CLI, ...args.map(String)]);
  const json = args.includes("--json") && result.stdout.trim() ? JSON.parse(result.stdout) : undefined;
  return { ...result, json };
}
