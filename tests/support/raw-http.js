import { EventEmitter, once } from "node:events";
import { connect } from "node:net";

import { inTime } from "./waiting.js";

/** Joins a request line and header lines into the head of a request. Nothing is added to them. */
export function requestHead(...lines) {
  return `${lines.join("\r\n")}\r\n\r\n`;
}

/** Opens a connection to the server at `url`, for the parts of HTTP/1.1 that fetch hides. */
export async function connectRaw(url) {
  const { hostname, port } = new URL(url);
  const socket = connect({ host: hostname, port: Number(port), noDelay: true });
  await inTime(`a connection to ${url}`, once(socket, "connect"));
  return new RawConnection(socket);
}

/** Sends `request` on a connection of its own, and returns the first response. */
export async function rawRequest(url, request) {
  const connection = await connectRaw(url);
  try {
    connection.write(request);
    return await connection.readResponse({ head: String(request).startsWith("HEAD ") });
  } finally {
    connection.destroy();
  }
}

/** Sends exactly the bytes it is given. It never holds this process open. */
class RawConnection {
  /** The socket's error, such as a reset, if it had one. */
  error;
  #socket;
  #unread = Buffer.alloc(0);
  #isClosed = false;
  #events = new EventEmitter();

  constructor(socket) {
    this.#socket = socket.unref();
    socket.on("error", (error) => (this.error = error));
    socket.on("data", (chunk) => {
      this.#unread = Buffer.concat([this.#unread, chunk]);
      this.#events.emit("change");
    });
    socket.on("close", () => {
      this.#isClosed = true;
      this.#events.emit("change");
    });
  }

  write(bytes) {
    this.#socket.write(bytes);
  }

  /** Closes the sending half only. */
  end() {
    this.#socket.end();
  }

  destroy() {
    this.#socket.destroy();
  }

  /**
   * Reads the next response, an interim one too, as `{status, statusLine, headers, body, text}`.
   * `headers` is a `Headers`. Pass `head: true` for the response to a HEAD request.
   */
  async readResponse({ head = false } = {}) {
    const statusLine = await this.#readLine();
    const match = /^HTTP\/1\.[01] (\d{3}) /.exec(statusLine);
    if (!match) throw new Error(`Expected a status line, not ${JSON.stringify(statusLine)}.`);
    const status = Number(match[1]);
    const headers = await this.#readHeaders();
    const isEmpty = head || status < 200 || status === 204 || status === 304;
    const body = isEmpty ? Buffer.alloc(0) : await this.#readBody(headers);
    return { status, statusLine, headers, body, text: String(body) };
  }

  /** Waits for the server to close the connection, and returns the bytes that were not yet read. */
  async closed() {
    await this.#until("the connection to close", () => this.#isClosed);
    return this.#read(this.#unread.length);
  }

  async #readHeaders() {
    const headers = new Headers();
    for (let line = await this.#readLine(); line !== ""; line = await this.#readLine()) {
      const colon = line.indexOf(":");
      if (colon < 1) throw new Error(`Expected a header, not ${JSON.stringify(line)}.`);
      headers.append(line.slice(0, colon), line.slice(colon + 1));
    }
    return headers;
  }

  #readBody(headers) {
    if (headers.get("transfer-encoding") === "chunked") return this.#readChunks();
    if (headers.has("content-length")) return this.#read(Number(headers.get("content-length")));
    return this.closed();
  }

  async #readChunks() {
    const chunks = [];
    for (;;) {
      const size = Number.parseInt(await this.#readLine(), 16);
      if (size === 0) break;
      chunks.push(await this.#read(size));
      await this.#readLine();
    }
    await this.#readHeaders();
    return Buffer.concat(chunks);
  }

  async #readLine() {
    await this.#until("a line of the response", () => this.#unread.includes("\r\n"));
    const line = await this.#read(this.#unread.indexOf("\r\n") + 2);
    return line.toString("latin1").slice(0, -2);
  }

  async #read(size) {
    await this.#until(`${size} bytes of the response`, () => this.#unread.length >= size);
    const bytes = this.#unread.subarray(0, size);
    this.#unread = this.#unread.subarray(size);
    return bytes;
  }

  #until(what, isReady) {
    const wait = async () => {
      while (!isReady()) {
        if (this.#isClosed) {
          throw new Error(`The connection closed before ${what}.`, { cause: this.error });
        }
        await once(this.#events, "change");
      }
    };
    return inTime(what, wait());
  }
}
