// What every tool's set-up shares. Only Node's own modules, because this runs before `npm ci`.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { withProgress } from "./progress.js";

export const root = join(dirname(fileURLToPath(import.meta.url)), "..", "..");

/** The full paths, sorted, of the files under a folder of the project whose relative paths match. */
export function filesUnder(folder, pattern) {
  const base = join(root, folder);
  const names = existsSync(base) ? readdirSync(base, { recursive: true }) : [];
  return names
    .filter((name) => pattern.test(name))
    .sort()
    .map((name) => join(base, name));
}

/** The full path of the first of these programs that is on PATH. */
export function which(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const endings = process.platform === "win32" ? [".exe", ".cmd"] : [""];
  return names
    .flatMap((name) => folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))))
    .find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

/** On Windows `npm` is a batch file, which Node starts only through a shell, so its script is run in its place. */
export function withoutShell([command, ...args]) {
  if (command !== "npm" || process.platform !== "win32") return [command, ...args];
  const beside = join(dirname(which("npm") ?? process.execPath), "node_modules", "npm", "bin", "npm-cli.js");
  const running = process.env.npm_execpath;
  return [process.execPath, running?.endsWith("npm-cli.js") ? running : beside, ...args];
}

/** The environment with a program's folder first on PATH, so that `#!/usr/bin/env node` finds that Node. */
const envWith = (program) => ({ ...process.env, PATH: `${dirname(program)}${delimiter}${process.env.PATH}` });

/** Runs a set-up command, and shows its output only if it fails. */
export function runQuietly(command, args, options = {}) {
  const [program, ...words] = withoutShell([command, ...args]);
  const result = spawnSync(program, words, { cwd: root, encoding: "utf8", maxBuffer: 2 ** 28, ...options });
  if (result.status === 0) return;
  const reason = result.error?.message ?? `${result.stdout}${result.stderr}`.trim().slice(-3000);
  throw new Error(`\`${command} ${args.join(" ")}\` failed:\n${reason}`);
}

const markerOf = (name) => join(root, ".tools", name, ".installed");

export const isInstalled = (name) => existsSync(markerOf(name));

/** Gives .tools/NAME, filled by `install` unless an earlier run finished doing so. */
export function installOnce(name, label, install) {
  const folder = join(root, ".tools", name);
  if (isInstalled(name)) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(dirname(folder), { recursive: true });
  try {
    withProgress(`Installing ${label} into ${relative(root, folder)}`, () => install(folder));
  } catch (error) {
    throw new Error(`Could not install ${label}. ${error.message}`);
  }
  writeFileSync(markerOf(name), "");
  return folder;
}

export function condaInstall(folder, ...args) {
  runQuietly("micromamba", [
    "create",
    "--yes",
    "--prefix",
    folder,
    "--override-channels",
    "-c",
    "conda-forge",
    ...args,
  ]);
}

/** Installs Debian's packages if this is root and has apt-get, and otherwise throws an error with the `advice`. */
export function aptInstall(label, packages, advice) {
  if (process.getuid?.() !== 0 || !which("apt-get")) throw new Error(`${label} was not found. ${advice}`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  withProgress(`Installing ${label} with apt-get`, () => {
    runQuietly("apt-get", ["update"], { env });
    runQuietly("apt-get", ["install", "--yes", "--no-install-recommends", ...packages], { env });
  });
}

/** Install scripts stay off: they would run an agent with the person's own HOME. */
export function npmInstall(folder, node, ...args) {
  mkdirSync(folder, { recursive: true });
  const flags = ["--prefix", folder, "--ignore-scripts", "--omit=dev", "--no-audit", "--no-fund"];
  runQuietly("npm", ["install", ...flags, ...args], { cwd: folder, env: envWith(node) });
}

/** Installs the project's own dependencies on a fresh clone. */
export function ensureDependencies() {
  if (existsSync(join(root, "node_modules", ".package-lock.json"))) return;
  withProgress("Installing dependencies with `npm ci`", () => runQuietly("npm", ["ci", "--include=dev"]));
}
