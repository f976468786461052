// Whole processes: `status` against ccstatusline, and an offline proposal against a bare parse.
import { join } from "node:path";
import { CLI } from "../../test/support/cli.js";
import { medians, ratio, report } from "./measure.js";
import { buildSession } from "./sessions.js";

const BARE_PARSE = `for (const line of fs.readFileSync(process.argv[1], "utf8").split("\\n")) if (line) JSON.parse(line);`;
const PRINT_PEAK = `data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))`;

export default async function run({ scratch, small, large, ccstatusline }) {
  async function node(args, options) {
    const result = await scratch.run(process.execPath, args, options);
    if (result.status !== 0) throw new Error(`node ${args.join(" ")} failed:\n${result.stderr}`);
    return result;
  }
  const foldcheck = (command, session) => () => node([CLI, command, session.file, "--json"]);

  const input = JSON.stringify({
    session_id: large.sessionId,
    transcript_path: large.file,
    cwd: scratch.workspace,
    model: { id: "claude-sonnet-4-5", display_name: "Sonnet" },
  });
  const peer = () => node([ccstatusline], { input });
  const [peerTime, status, smallStatus] = await medians(11, [
    peer,
    foldcheck("status", large),
    foldcheck("status", small),
  ]);
  report("ccstatusline / status, on 100 MB", ratio(peerTime, status), "at least 5×");
  report("status, 100 MB / 10 MB", ratio(status, smallStatus), "at most 1.3×");

  // Node decodes a file that is all ASCII much faster, which is the bare parse's best case.
  const elsewhere = { home: scratch.home, workspace: join(scratch.root, "elsewhere") };
  const ascii = buildSession(elsewhere, 100e6, 3, { isAscii: true });
  const bare = (session) => () => node(["--eval", BARE_PARSE, session.file]);
  const [parse, compact, smallCompact, asciiParse, asciiCompact] = await medians(7, [
    bare(large),
    foldcheck("compact", large),
    foldcheck("compact", small),
    bare(ascii),
    foldcheck("compact", ascii),
  ]);
  const { stderr } = await node(["--import", PRINT_PEAK, CLI, "compact", large.file, "--json"]);
  report("offline proposal / bare parse, on 100 MB", ratio(compact, parse), "at most 2×");
  report("  the same on a file that is all ASCII", ratio(asciiCompact, asciiParse), "at most 2×");
  report("offline proposal, 100 MB / 10 MB", ratio(compact, smallCompact), "at most 12×");
  report("offline proposal on 100 MB, peak memory", `${Math.round(Number(stderr) / 1024)} MB`, "at most 350 MB");
}
