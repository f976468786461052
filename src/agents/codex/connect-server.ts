// The MCP server's entry in Codex's `config.toml`.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { parse, stringify } from "smol-toml";
import { InputError } from "../../core/errors.ts";
import { type Json, object, strings } from "../../core/json.ts";
import { writeAtomically } from "../../files/atomic.ts";
import type { SettingsEntry } from "../connecting/settings-entry.ts";
import type { Installation } from "../connector.ts";
import { codexHome } from "./thread.ts";

/** The path of our launcher under any $FOLDCHECK_HOME. */
export const LAUNCHER = /installed[\\/]codex[\\/]launch\./;

/** Our table and those under it, each with its keys. Comments that follow belong to the next table. */
const TABLES = /(?:^\r?\n)?^\[mcp_servers\.foldcheck(?:\.[^\]\n]+)?\].*\r?\n(?:[^[#\r\n].*(?:\r?\n)?)*/gm;

export function parseConfig(file: string, source: string): Json {
  try {
    return parse(source.replace(/^\uFEFF/, ""), { integersAsBigInt: "asNeeded" });
  } catch {
    throw new InputError(`${file} is not valid TOML. Mend it, then try again.`);
  }
}

/** False if there is no such command, as with Codex's VS Code extension alone. */
async function ranCodex(...args: string[]): Promise<boolean> {
  const options = { timeout: 30_000, env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined } };
  return promisify(execFile)("codex", args, options).then(Boolean, (error) => {
    // npm's script exits with 127 where there is no Node on PATH.
    if (error.code === "ENOENT" || error.code === 127) return false;
    throw new InputError(`codex ${args.slice(0, 2).join(" ")} failed: ${error.stderr?.trim() || error.message}`);
  });
}

export function serverEntry({ server }: Installation): SettingsEntry {
  const file = join(codexHome(), "config.toml");
  // Codex starts a server with few of its own variables.
  const env = process.env.CODEX_HOME ? { CODEX_HOME: codexHome() } : undefined;

  function find(source: string) {
    const entry = object(parseConfig(file, source).mcp_servers).foldcheck;
    const args = strings(object(entry).args);
    if (!args.some((arg) => LAUNCHER.test(arg))) return undefined;
    return args.join() === server.args.join() ? "ours" : "other";
  }

  async function write(edited: string, isWanted: boolean): Promise<void> {
    const isRight = await Promise.resolve(edited)
      .then(find)
      .then(Boolean, () => !isWanted);
    if (isRight !== isWanted) {
      throw new InputError(`Foldcheck cannot edit the MCP servers in ${file} without the codex command on PATH.`);
    }
    await writeAtomically(file, edited);
  }

  return {
    file,
    change: `adds the MCP server foldcheck to ${file}`,
    find,
    async add(source) {
      if (object(parseConfig(file, source).mcp_servers).foldcheck) {
        throw new InputError(`${file} has an MCP server of your own named foldcheck. Remove or rename it first.`);
      }
      const variables = env ? ["--env", `CODEX_HOME=${env.CODEX_HOME}`] : [];
      if (await ranCodex("mcp", "add", "foldcheck", ...variables, "--", server.command, ...server.args)) return;
      const table = stringify({ mcp_servers: { foldcheck: { ...server, env } } }).trim();
      const added = `${/[^\n]$/.test(source) ? "\n" : ""}\n${table}\n`;
      await write(source + (source.includes("\r\n") ? added.replaceAll("\n", "\r\n") : added), true);
    },
    async remove(source) {
      if (!(await ranCodex("mcp", "remove", "foldcheck"))) await write(source.replace(TABLES, ""), false);
    },
  };
}
