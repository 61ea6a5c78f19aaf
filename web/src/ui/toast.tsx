import "./toast.css";

import { TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";

import { ApiError } from "../api/client";
import { IconButton } from "./button";

const SHOWN_MS = 6000;
const TOASTS_MAX = 3;

interface Toast {
  id: number;
  text: string;
  kind: "news" | "warning" | "error";
}

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));
let lastId = 0;

function dismiss(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));
}

function add(kind: Toast["kind"], text: string): number {
  const added = { id: ++lastId, text, kind };
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts, added].slice(-TOASTS_MAX) }));
  return added.id;
}

/**
 * Shows a toast. An error stays until it is dismissed, except for a lost connection, which the
 * connection bar shows for as long as it lasts.
 */
export function toast(message: string | Error): void {
  const isError = message instanceof Error;
  const id = isError ? add("error", message.message) : add("news", message);
  const isPassing = !isError || (message instanceof ApiError && message.isUnreachable);
  if (isPassing) setTimeout(dismiss, SHOWN_MS, id);
}

/** Shows a tool's warnings until they are dismissed, since they take time to read and act on. */
export function toastWarnings(warnings: string[] = []): void {
  if (warnings.length === 0) return;
  const text = warnings.join("\n");
  const same = useToasts.getState().toasts.find((each) => each.text === text);
  if (same) dismiss(same.id);
  add("warning", text);
}

export function Toasts(): ReactNode {
  const toasts = useToasts((state) => state.toasts);
  return (
    <div className="toasts" aria-live="polite">
      {toasts.map(({ id, text, kind }) => (
        <div key={id} className={`toast toast-${kind}`}>
          {kind === "warning" && <TriangleAlert role="img" aria-label="Warning" />}
          <span className="grow">{text}</span>
          <IconButton isRepeatable label="Dismiss" icon={X} onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}
