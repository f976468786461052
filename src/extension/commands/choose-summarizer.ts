// "Choose summariser": a few picks, a test of the connection, and only then a change to the settings.
import { ProgressLocation, window } from "vscode";
import type { Config } from "../../protocol/config.ts";
import type { Server } from "../client/server.ts";
import { editorModels } from "../models/editor-models.ts";
import { requireTrust, type Summarizers } from "../models/summarizers.ts";
import { saveSettings, setting } from "../settings.ts";
import { confirm, FOLLOW_UP, notify } from "../views/messages.ts";

/** `undefined` if the person gave up. */
type Setup = { values: Partial<Config>; apiKey?: string } | undefined;

const title = "Choose summariser";

const ENDPOINTS = [
  { label: "OpenAI", description: "https://api.openai.com/v1" },
  { label: "OpenRouter", description: "https://openrouter.ai/api/v1" },
  { label: "Qwen", description: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1" },
  { label: "Ollama", description: "http://localhost:11434/v1" },
  { label: "llama.cpp", description: "http://localhost:8080/v1" },
  { label: "Another address…", description: "" },
];

/** The address is saved in the settings, which are plain text and may be synchronised. */
function checkAddress(address: string): string | undefined {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) return "Start with http:// or https://";
  const hasKey = [...url.searchParams.keys()].some((name) => /^(?:api[-_]?)?key$|token$|^password$/i.test(name));
  if (url.username || url.password || hasKey) return "Leave out the user name, password or key. The key comes later.";
  return undefined;
}

async function setUpEndpoint(summarizers: Summarizers): Promise<Setup> {
  const box = { ...FOLLOW_UP, title };
  const endpoint = await window.showQuickPick(ENDPOINTS, { ...box, placeHolder: "Which endpoint?" });
  if (!endpoint) return undefined;
  const prompt = "The endpoint's base URL, which usually ends in /v1";
  const typed =
    endpoint.description ||
    (await window.showInputBox({ ...box, prompt, validateInput: checkAddress, value: setting("openai.baseUrl") }));
  const baseUrl = typed?.trim();
  if (!baseUrl) return undefined;
  const model = await window.showInputBox({
    ...box,
    prompt: "The model's id, as the endpoint names it",
    value: baseUrl === setting("openai.baseUrl") ? setting("openai.model") : "",
    validateInput: (id) => (id.trim() ? undefined : "Name a model"),
  });
  if (!model) return undefined;
  const apiKey = await window.showInputBox({
    ...box,
    prompt: "The API key, kept in VS Code's secret storage. A local server needs none",
    value: await summarizers.keyFor(baseUrl),
    password: true,
  });
  if (apiKey === undefined) return undefined;
  return { values: { "openai.baseUrl": baseUrl, "openai.model": model.trim(), summarizer: "openai" }, apiKey };
}

async function setUpEditorModel(): Promise<Setup> {
  const items = (await editorModels()).map(({ id, model }) => ({ id, label: model.name, description: model.vendor }));
  if (!items.length) throw new Error("VS Code has no language model. Sign in to a provider, or choose an endpoint.");
  const picked = await window.showQuickPick(items, { ...FOLLOW_UP, title, placeHolder: "Which model?" });
  return picked && { values: { "vscode.model": picked.id, summarizer: "vscode" } };
}

const KINDS: { label: string; detail: string; setUp(summarizers: Summarizers): Setup | Promise<Setup> }[] = [
  {
    label: "Offline",
    detail: "Keeps the whole conversation and sets tool output aside. Nothing leaves this machine.",
    setUp: () => ({ values: { summarizer: "offline" } }),
  },
  { label: "OpenAI-compatible endpoint", detail: "OpenAI, OpenRouter, Qwen, Ollama, llama.cpp", setUp: setUpEndpoint },
  { label: "VS Code's language models", detail: "One that an installed provider offers", setUp: setUpEditorModel },
  {
    label: "Claude Code",
    detail: "Your claude command, with no tools. It counts against your plan, which must allow scripted use.",
    setUp: () => ({ values: { summarizer: "claude" } }),
  },
];

/** Resolves to whether a choice was saved. */
export async function chooseSummarizer(server: Server, summarizers: Summarizers): Promise<boolean> {
  requireTrust("sets up a model");
  const kind = await window.showQuickPick(KINDS, { title, placeHolder: "Who should write the summary's prose?" });
  const setup = await kind?.setUp(summarizers);
  if (!setup) return false;
  const { values, apiKey } = setup;
  const chosen = await summarizers.chosen(values, apiKey);
  const progress = { location: ProgressLocation.Notification, title: "Testing the connection…", cancellable: true };
  const problem =
    chosen &&
    (await window.withProgress(progress, (_, token) => {
      const cancelled = new Promise<false>((resolve) => token.onCancellationRequested(() => resolve(false)));
      return Promise.race([cancelled, server.request("testSummarizer", chosen.summarizer)]);
    }));
  // The person cancelled the test, so nothing is known and nothing changes.
  if (problem === false) return false;
  if (problem && !(await confirm("The connection test failed.", problem, "Use it anyway"))) return false;
  if (apiKey !== undefined) await summarizers.saveKey(values["openai.baseUrl"] ?? "", apiKey.trim());
  await saveSettings(values);
  if (!problem)
    notify("info", chosen ? `${chosen.name} answered, and now writes the summaries.` : "Summaries are made offline.");
  return true;
}
