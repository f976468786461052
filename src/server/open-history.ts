// The session whose history is open. It is read on demand, so a restart loses nothing.
import { explain } from "../core/explain-error.ts";
import { openSession } from "../engine/status.ts";
import type { Question, RowsAnswer } from "../protocol/rows.ts";
import type { HistoryView } from "../protocol/view.ts";
import { type Host, REFRESH_DELAY_MS } from "./host.ts";
import { type HistoryWithRows, showHistory } from "./views/history.ts";

export class OpenHistory {
  private open?: { file: string; shown: Promise<HistoryWithRows>; refresh?: NodeJS.Timeout };
  private readonly host: Host;

  constructor(host: Host) {
    this.host = host;
  }

  async show(file: string): Promise<HistoryView> {
    this.close();
    this.open = { file, shown: openSession(file).then(showHistory) };
    return (await this.open.shown).view;
  }

  async ask(file: string, question: Question): Promise<RowsAnswer> {
    return this.open?.file === file ? (await this.open.shown).rows.answer(question) : null;
  }

  close(): void {
    clearTimeout(this.open?.refresh);
    this.open = undefined;
  }

  /** The session changed on disk. */
  follow(file: string): void {
    if (this.open?.file !== file) return;
    this.open.refresh ??= setTimeout(() => {
      this.show(file).then(
        (view) => this.host.notify("history", view),
        (error) => this.host.log(explain(error, file)),
      );
    }, REFRESH_DELAY_MS);
  }
}
