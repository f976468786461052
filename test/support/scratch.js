// A throwaway HOME and workspace, and the only environment in which agents and the product are run.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";

// Children are in groups of their own, so a signal would leave them running unless the exit handlers get their turn.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.once(signal, () => process.exit(128 + constants.signals[signal]));
}

const isWindows = process.platform === "win32";
const { SystemRoot, ComSpec, PATHEXT } = process.env;

/** Windows has no process groups, so there the child's tree is ended, which needs the child to be alive. */
function endGroup(child) {
  if (isWindows && child.pid && child.exitCode === null && child.signalCode === null) {
    spawnSync(join(SystemRoot, "System32", "taskkill.exe"), ["/f", "/t", "/pid", String(child.pid)]);
  }
  try {
    if (isWindows) child.kill();
    else process.kill(-child.pid, "SIGKILL");
  } catch {
    // Everything in the group has already exited.
  }
}

/** Windows names the person's folders by other variables, and few of its programs start without the system's. */
const windowsEnv = ({ home, bin }, temp) => ({
  USERPROFILE: home,
  APPDATA: join(home, "AppData", "Roaming"),
  LOCALAPPDATA: join(home, "AppData", "Local"),
  PATH: [bin, dirname(process.execPath), join(SystemRoot, "System32")].join(";"),
  TEMP: temp,
  TMP: temp,
  SystemRoot,
  ComSpec,
  PATHEXT,
});

class Scratch {
  #children = new Set();
  #removeNow = () => {
    for (const child of this.#children) endGroup(child);
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  };

  constructor() {
    this.root = realpathSync.native(mkdtempSync(join(tmpdir(), "foldcheck-")));
    this.home = join(this.root, "home");
    this.workspace = join(this.root, "workspace");
    /** First on PATH. Each driver puts its agent's command here. */
    this.bin = join(this.root, "bin");
    const temp = join(this.root, "tmp");
    for (const folder of [this.home, this.workspace, this.bin, temp]) mkdirSync(folder);
    /** The whole environment of every child. Drivers and tests add to it. */
    this.env = { HOME: this.home, PATH: `${this.bin}:/usr/bin:/bin`, TMPDIR: temp, LANG: "C.UTF-8" };
    if (isWindows) Object.assign(this.env, windowsEnv(this, temp));
    else symlinkSync(process.execPath, join(this.bin, "node"));
    process.setMaxListeners(process.getMaxListeners() + 1).once("exit", this.#removeNow);
  }

  /** Writes text, or anything else as JSON, and gives the full path. A relative path is in the workspace. */
  write(path, content) {
    const file = resolve(this.workspace, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content, null, 2));
    return file;
  }

  /** The full paths, sorted, of the files under a folder of HOME whose names match. */
  find(folder, pattern) {
    const base = resolve(this.home, folder);
    const names = readdirSync(base, { recursive: true }).filter((name) => pattern.test(name));
    return names.sort().map((name) => join(base, name));
  }

  /** Starts a child in its own process group, which `remove` ends. */
  spawn(command, args, { env, cwd = this.workspace, ...options } = {}) {
    const whole = { ...this.env, PWD: cwd, ...env };
    const child = spawn(command, args, { cwd, env: whole, detached: !isWindows, ...options });
    this.#children.add(child);
    child.once("close", () => {
      endGroup(child);
      this.#children.delete(child);
    });
    return child;
  }

  /** Runs a command to its end, with `input` or nothing on its standard input. */
  async run(command, args, { input, ...options } = {}) {
    const stdio = [input === undefined ? "ignore" : "pipe", "pipe", "pipe"];
    const child = this.spawn(command, args, { stdio, ...options });
    child.stdin?.end(input);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { status, stdout, stderr };
  }

  remove() {
    process.off("exit", this.#removeNow).setMaxListeners(process.getMaxListeners() - 1);
    this.#removeNow();
  }
}

export const makeScratch = () => new Scratch();
