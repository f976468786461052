// A stand-in for Claude Code's VS Code panel, whose extension is not on offer outside the marketplace.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/**
 * As soon as a window starts, it reads the session that it was last given, and holds it by a process that ends with
 * the window. Call this before VS Code starts.
 */
export function installAgentPanel(scratch) {
  const folder = join(scratch.root, "extensions", "test.panel-1.0.0");
  const [given, loaded] = ["given.json", "loaded.jsonl"].map((name) => join(scratch.root, name));
  scratch.write(join(folder, "package.json"), {
    ...{ name: "panel", publisher: "test", version: "1.0.0", main: "main.js", engines: { vscode: "^1.104.0" } },
    activationEvents: ["*"],
    contributes: { commands: [{ command: "panel.open", title: "Open the agent's panel" }] },
  });
  scratch.write(
    join(folder, "main.js"),
    `const fs = require("node:fs");
    function open() {
      if (!fs.existsSync(${JSON.stringify(given)})) return;
      const { file, sessionId } = JSON.parse(fs.readFileSync(${JSON.stringify(given)}, "utf8"));
      if (!fs.existsSync(file)) return;
      const text = fs.readFileSync(file);
      const { pid } = require("node:child_process").spawn("cat");
      fs.writeFileSync(process.env.HOME + "/.claude/sessions/" + pid + ".json", JSON.stringify({ pid, sessionId }));
      fs.writeFileSync(${JSON.stringify(loaded)}, text);
    }
    exports.activate = () => {
      require("vscode").commands.registerCommand("panel.open", open);
      open();
    };`,
  );
  return {
    give: ({ file, sessionId }) => scratch.write(given, { file, sessionId }),
    /** The session as the panel last read it. */
    loaded: () => (existsSync(loaded) ? readFileSync(loaded, "utf8") : ""),
  };
}
