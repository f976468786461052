import { once } from "node:events";
import { createServer } from "node:net";

/** Throws unless a server could listen on this port of loopback now. */
export async function checkPort(port) {
  if (!/^\d+$/.test(port) || Number(port) > 65_535) throw new Error(`PORT is "${port}", not a number up to 65535.`);
  const server = createServer().listen(Number(port), "127.0.0.1");
  await once(server, "listening").catch(({ code }) => {
    const cause = code === "EADDRINUSE" ? "is in use" : `cannot be used (${code})`;
    throw new Error(`Port ${port} ${cause}. Set PORT to another, or leave it unset to get a free one.`);
  });
  await once(server.close(), "close");
}
