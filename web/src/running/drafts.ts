// What was typed into the panel for each item, kept in the browser.

import { create } from "zustand";
import { persist } from "zustand/middleware";

import type { RouteRequest } from "./request";

const DRAFTS_MAX = 100;
/** A longer draft lasts only until the page is closed, since the browser's storage is small. */
const STORED_LENGTH_MAX = 20_000;

export type Draft = Partial<RouteRequest> & { input?: string };

const NOTHING_TYPED: Draft = {};

/** Each is `[itemId, draft]`, and the last to be changed comes last. */
const useDrafts = create<{ drafts: [string, Draft][] }>()(
  persist(() => ({ drafts: [] as [string, Draft][] }), {
    name: "easel.drafts",
    partialize: ({ drafts }) => ({
      drafts: drafts.filter((entry) => JSON.stringify(entry).length <= STORED_LENGTH_MAX),
    }),
  }),
);

export function draftOf(itemId: string): Draft {
  return useDrafts.getState().drafts.find(([id]) => id === itemId)?.[1] ?? NOTHING_TYPED;
}

export function useDraft(itemId: string): Draft {
  return useDrafts(() => draftOf(itemId));
}

export function changeDraft(itemId: string, change: Draft): void {
  const changed: [string, Draft] = [itemId, { ...draftOf(itemId), ...change }];
  useDrafts.setState(({ drafts }) => ({
    drafts: [...drafts.filter(([id]) => id !== itemId), changed].slice(-DRAFTS_MAX),
  }));
}
