import "./toast.css";

import { X } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";

import { ApiError } from "../api/client";
import { IconButton } from "./button";

const SHOWN_MS = 6000;
const TOASTS_MAX = 3;

interface Toast {
  id: number;
  text: string;
  isError: boolean;
}

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));
let lastId = 0;

function dismiss(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));
}

/**
 * Tells of something that has no place of its own on the screen. An error stays until dismissed,
 * unless it is a lost connection, which has its own sign for as long as it lasts.
 */
export function toast(message: string | Error): void {
  const isError = message instanceof Error;
  const added = { id: ++lastId, text: isError ? message.message : message, isError };
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts, added].slice(-TOASTS_MAX) }));
  const isPassing = !isError || (message instanceof ApiError && message.isUnreachable);
  if (isPassing) setTimeout(dismiss, SHOWN_MS, added.id);
}

export function Toasts(): ReactNode {
  const toasts = useToasts((state) => state.toasts);
  return (
    <div className="toasts" aria-live="polite">
      {toasts.map(({ id, text, isError }) => (
        <div key={id} className={isError ? "toast toast-error" : "toast"}>
          <span className="grow">{text}</span>
          <IconButton label="Dismiss" icon={X} onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}
