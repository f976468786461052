// Stands in for the desktop executable under @vscode/test-electron: takes its options, and runs the tests in code-server.
import { format, parseArgs } from "node:util";
import { makeScratch } from "../scratch.js";
import { openBrowser } from "./browser.js";
import { startCodeServer } from "./profile.js";

const CHATTER =
  /^(Resolv\w+ connection|Creating a socket|\[reconnection|\[Service Worker|\[AgentHost)|additional builtin extensions/;

const { values, positionals } = parseArgs({
  strict: false,
  options: { extensionDevelopmentPath: { type: "string" }, extensionTestsPath: { type: "string" } },
});
const { extensionDevelopmentPath: extension, extensionTestsPath: tests } = values;

// This scratch holds only the server's profile. The extension host gets the HOME and environment that we were given.
const scratch = makeScratch();
scratch.env = { ...process.env, VSCODE_OPTIONS: "enable-smoke-test-driver" };

const server = await startCodeServer(scratch, { folder: positionals[0] });
const { browser, page } = await openBrowser(scratch);
const remote = (path) => `vscode-remote://${new URL(server.url).host}${encodeURI(path)}`;
const payload = JSON.stringify([
  ["extensionDevelopmentPath", remote(extension)],
  ["extensionTestsPath", remote(tests)],
]);

async function exit(status) {
  await browser.close();
  process.exit(status);
}

// Every test has a shorter timeout and reports a line, so this much silence means that the host hangs.
const watchdog = setTimeout(() => {
  console.error(`The extension host stopped answering.\n${server.output()}`);
  exit(1);
}, 240_000);

await page.exposeFunction("codeAutomationLog", (_level, args) => {
  const line = format(...args);
  // A host that never answers still logs its attempts to reconnect.
  if (!line.startsWith("[remote-connection]")) watchdog.refresh();
  if (!CHATTER.test(line)) console.log(line);
});
await page.exposeFunction("codeAutomationExit", (status) => void exit(status));
await page.goto(`${server.url}&${new URLSearchParams({ payload })}`);
