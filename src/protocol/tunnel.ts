// The language client connects only when a summary is edited, so its messages travel inside our own connection.
import {
  AbstractMessageReader,
  AbstractMessageWriter,
  type DataCallback,
  type Message,
  type MessageConnection,
} from "vscode-jsonrpc/node";

export const TUNNEL = "foldcheck/lsp";

export function tunnelThrough(connection: MessageConnection) {
  class Reader extends AbstractMessageReader {
    listen(onMessage: DataCallback) {
      connection.onDispose(() => this.fireClose());
      return connection.onNotification(TUNNEL, onMessage);
    }
  }
  class Writer extends AbstractMessageWriter {
    write = async (message: Message) => connection.sendNotification(TUNNEL, message);
    end() {}
  }
  return { reader: new Reader(), writer: new Writer() };
}
