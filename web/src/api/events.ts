import { create } from "zustand";

import { request } from "./client";
import type { ServerEvent as SentEvent, With } from "./types";

const RECONNECT_DELAY_MS = 1000;
/** The server sends a keep-alive every 15 s, so a stream that has missed two is dead. */
const IDLE_MS_MAX = 40_000;

/** The editor emits `connected` itself, to say that earlier events may have been missed. */
export type ServerEvent = With<SentEvent, { type: SentEvent["type"] | "connected" }>;

type Listener = (event: ServerEvent) => void;
const listeners = new Set<Listener>();

export const useConnection = create<{ isLost: boolean }>(() => ({ isLost: false }));

function emit(event: ServerEvent): void {
  for (const listener of listeners) listener(event);
}

/** Returns a function that unsubscribes. */
export function onServerEvent(listener: Listener): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

// EventSource cannot send a token, so this reads the stream itself.
async function readStream(signal: AbortSignal, onData: () => void): Promise<void> {
  const { body } = await request("/api/events", { signal });
  if (!body) return;
  useConnection.setState({ isLost: false });
  emit({ type: "connected" });

  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let buffered = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    onData();
    const messages = (buffered + read.value).split("\n\n");
    buffered = messages.pop() ?? "";
    for (const message of messages) {
      if (message.startsWith("data: ")) emit(JSON.parse(message.slice("data: ".length)));
    }
  }
}

/** Resolves once the stream has ended, failed or gone silent, and leaves no connection open. */
async function listenOnce(signal: AbortSignal): Promise<void> {
  const connection = new AbortController();
  const close = (): void => connection.abort();
  let idleTimer = setTimeout(close, IDLE_MS_MAX);
  function restartTimer(): void {
    clearTimeout(idleTimer);
    idleTimer = setTimeout(close, IDLE_MS_MAX);
  }

  signal.addEventListener("abort", close, { signal: connection.signal });
  await readStream(connection.signal, restartTimer).catch(() => undefined);
  clearTimeout(idleTimer);
  close();
}

/** Follows the server's events until `signal` aborts, and connects again whenever they stop. */
export async function followEvents(signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    await listenOnce(signal);
    if (signal.aborted) return;
    useConnection.setState({ isLost: true });
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_DELAY_MS));
  }
}
