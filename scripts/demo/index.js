// The demo: a small billing project, and two made-up sessions that agents had in it.
import { cpSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { claudeSession } from "./claude-session.js";
import { dataFiles } from "./data.js";
import { piSession } from "./pi-session.js";
import { Recorder, writeText } from "./recorder.js";
import { dockReport } from "./stories/dock-report.js";
import { doubleCharges } from "./stories/double-charges.js";
import { tariffFaults } from "./stories/tariff-faults.js";

const MINUTE = 60_000;

/**
 * Fills an empty `workspace`, and puts its sessions where their agents keep them under `home`; a scratch will do.
 * `claude` is long and due for a fold. `pi` is older, and Pi compacted it to one word. Each is `{file, sessionId}`.
 */
export function writeDemo({ home, workspace }) {
  cpSync(fileURLToPath(new URL("project", import.meta.url)), workspace, { recursive: true });
  for (const [path, text] of Object.entries(dataFiles())) writeText(join(workspace, path), text);

  const play = (format, stories, { title, minutesAgo, minutes }) => {
    const recorder = new Recorder(workspace);
    for (const story of stories) story(recorder);
    const end = Date.now() - minutesAgo * MINUTE;
    const { id, path, records } = format(recorder, {
      title,
      start: end - minutes * MINUTE,
      duration: minutes * MINUTE,
    });
    const file = join(home, path);
    writeText(file, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    utimesSync(file, new Date(end), new Date(end));
    return { file, sessionId: id };
  };

  return {
    workspace,
    pi: play(piSession, [dockReport], { title: "Dock report for the van crew", minutesAgo: 2 * 24 * 60, minutes: 25 }),
    claude: play(claudeSession, [doubleCharges, tariffFaults], {
      title: "Fix October's double charges",
      minutesAgo: 10,
      minutes: 130,
    }),
  };
}
