// Turns the settings into a summariser, and guards what may leave the machine.
import { type ExtensionContext, workspace } from "vscode";
import type { Config } from "../../protocol/config.ts";
import type { Generation, Summarizer } from "../../protocol/server.ts";
import { setting } from "../settings.ts";
import { confirm } from "../views/messages.ts";
import { editorModels } from "./editor-models.ts";

export interface Chosen {
  summarizer: Summarizer;
  name: string;
  /** Where the history goes. Consent is given for this. */
  destination: string;
}

export function requireTrust(what: string): void {
  if (!workspace.isTrusted) throw new Error(`Foldcheck ${what} only in a trusted workspace.`);
}

/** A key belongs to one server, so that a changed address never receives it. */
const keyName = (baseUrl: string): string => `key ${URL.parse(baseUrl)?.origin}`;

export class Summarizers {
  private readonly context: ExtensionContext;

  constructor(context: ExtensionContext) {
    this.context = context;
  }

  async keyFor(baseUrl: string): Promise<string | undefined> {
    return this.context.secrets.get(keyName(baseUrl));
  }

  async saveKey(baseUrl: string, key: string): Promise<void> {
    const { secrets } = this.context;
    await (key ? secrets.store(keyName(baseUrl), key) : secrets.delete(keyName(baseUrl)));
  }

  /** `undefined` for the offline summariser. `trial` stands in for settings that are not saved yet. */
  async chosen(trial: Partial<Config> = {}, apiKey?: string): Promise<Chosen | undefined> {
    const value = <Name extends keyof Config>(name: Name) => trial[name] ?? setting(name);
    const kind = value("summarizer");
    if (kind === "offline") return undefined;
    requireTrust("asks a model");
    if (kind === "claude") {
      const summarizer = { kind, command: value("claude.command"), model: value("claude.model") };
      return { summarizer, name: "Claude Code", destination: "the provider that your claude command is logged in to" };
    }
    if (kind === "vscode") {
      const found = (await editorModels()).find(({ id }) => id === value("vscode.model"));
      if (!found) throw new Error('VS Code does not offer the chosen model. Run "Choose summariser".');
      const { name, vendor, maxInputTokens } = found.model;
      const destination = `VS Code's model provider "${vendor}"`;
      return { summarizer: { kind, id: found.id, window: maxInputTokens }, name, destination };
    }
    const [baseUrl, model] = [value("openai.baseUrl"), value("openai.model")];
    if (!model || !URL.canParse(baseUrl)) throw new Error('The endpoint is not set up. Run "Choose summariser".');
    const window = value("openai.window") ?? undefined;
    const summarizer = { kind, baseUrl, model, window, apiKey: apiKey ?? (await this.keyFor(baseUrl)) };
    return { summarizer, name: model, destination: new URL(baseUrl).origin };
  }

  hasConsent({ destination }: Chosen): boolean {
    return this.context.globalState.get(`consent ${destination}`, false);
  }

  async askConsent(chosen: Chosen): Promise<boolean> {
    if (this.hasConsent(chosen)) return true;
    const detail =
      `The part of a session that is being compacted goes to ${chosen.destination}: your words, the agent's, and ` +
      "tool output such as source code. Secrets of a known shape are masked first. You are asked only this once.";
    const agreed = await confirm(`Send session history to ${chosen.name}?`, detail, "Send");
    if (agreed) await this.context.globalState.update(`consent ${chosen.destination}`, true);
    return agreed;
  }
}

export const generation = (chosen: Chosen | undefined, focus?: string): { type: "generate" } & Generation => ({
  type: "generate",
  model: chosen && { summarizer: chosen.summarizer, name: chosen.name },
  focus,
  brief: setting("brief"),
  timeLimitMs: setting("timeLimitSeconds") * 1000,
});
