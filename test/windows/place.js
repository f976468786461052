// What the tests of this stage share. They run in Windows' own Node.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { foldcheck } from "../support/cli.js";
import { makeScratch } from "../support/scratch.js";
import { FORMATS } from "../support/sessions/index.js";

assert.equal(process.platform, "win32", "Run these tests with `npm test -- windows`.");

/** One format for each agent: the first that its builder has. */
export const AGENT_FORMATS = Object.keys(FORMATS).filter(
  (format, at, all) => all.findIndex((other) => FORMATS[other][0] === FORMATS[format][0]) === at,
);

/** Gives each test a home and a workspace whose paths have spaces, capitals and letters beyond ASCII. */
export function usePlace() {
  const place = {};
  let projects;
  beforeEach(() => {
    const scratch = makeScratch();
    projects = mkdtempSync(join(process.env.FOLDCHECK_TEST_PROJECTS, "My Projects "));
    const [home, workspace] = [join(scratch.root, "Users", "Zoë O'Neill"), join(projects, "Web Shop (EU)")];
    for (const folder of [home, workspace]) mkdirSync(folder, { recursive: true });
    Object.assign(scratch.env, { HOME: home, USERPROFILE: home, APPDATA: join(home, "AppData", "Roaming") });
    Object.assign(scratch, { home, workspace });
    // The tests also use the source, which has to find the same home as the commands.
    Object.assign(process.env, { USERPROFILE: home, APPDATA: scratch.env.APPDATA });
    Object.assign(place, { scratch, home, workspace, children: [] });
  });
  afterEach(async () => {
    await Promise.all(place.children.map(end));
    // A read that a watcher began may still hold a file, and can end only if this waits without blocking.
    for (const folder of [projects, place.scratch.root]) await rm(folder, { recursive: true, maxRetries: 10 });
    place.scratch.remove();
  });

  /** The JSON of a command that has to succeed. */
  place.ask = async (...args) => {
    const { status, stdout, stderr, json } = await foldcheck(place.scratch, ...args, "--json");
    assert.equal(status, 0, `${args.join(" ")}\n${stdout}${stderr}`);
    return json;
  };

  /** Starts a stand-in for an agent, which keeps these files open for writing. `crash` ends it. */
  place.startProcess = async (...files) => {
    const program = `for (const file of process.argv.slice(1)) fs.openSync(file, "a");
      console.log("ready");
      process.stdin.resume();`;
    const child = place.scratch.spawn(process.execPath, ["-e", program, ...files]);
    place.children.push(child);
    await once(child.stdout, "data");
    return { pid: child.pid, crash: () => end(child) };
  };
  return place;
}

/** Windows removes no folder in which a process works, so this waits for the end. */
async function end(child) {
  if (child.kill()) await once(child, "exit");
}
