// Loopback endpoints and a loopback proxy.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { connect } from "node:net";
import { join } from "node:path";

/** A loopback address that Foldcheck and VS Code do not know as this machine, so a proxy applies to it. */
export const ELSEWHERE = "127.0.0.2";

export const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
export const delta = (content, finish_reason) => event({ choices: [{ delta: { content }, finish_reason }] });

/** `close()` also ends open connections. */
export async function listen(handler, { host = "127.0.0.1", tls } = {}) {
  const server = tls ? https.createServer(tls, handler) : http.createServer(handler);
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, host), "listening");
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { server, close, url: `${tls ? "https" : "http"}://${host}:${server.address().port}` };
}

/** Forwards and tunnels to one endpoint only, and notes the target and the credentials of each request. */
export async function startProxy(endpoint) {
  const { hostname, port } = new URL(endpoint);
  const seen = [];
  const note = ({ url, headers }) => seen.push({ url, authorization: headers["proxy-authorization"] });
  const proxy = await listen((request, response) => {
    if (!request.url.startsWith(endpoint)) return response.writeHead(403).end();
    note(request);
    const forward = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    const onward = http.request(request.url, { method: request.method, headers: request.headers }, forward);
    request.pipe(onward.on("error", () => response.destroy()));
  });
  proxy.server.on("connect", (request, socket) => {
    if (request.url !== `${hostname}:${port}`) return socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    note(request);
    const onward = connect(port, hostname, () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
    socket.pipe(onward.on("error", () => socket.destroy())).pipe(socket);
  });
  return { ...proxy, seen };
}

/** A self-signed certificate for `ELSEWHERE`, and the file that holds it. */
export function makeCertificate(folder) {
  const [key, file] = [join(folder, "key.pem"), join(folder, "certificate.pem")];
  const kind = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=test".split(" ");
  const args = [...kind, "-addext", `subjectAltName=IP:${ELSEWHERE}`, "-keyout", key, "-out", file];
  execFileSync("openssl", args, { stdio: "pipe" });
  return { file, tls: { key: readFileSync(key), cert: readFileSync(file) } };
}
