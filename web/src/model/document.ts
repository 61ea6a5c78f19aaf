import { createStore, type StoreApi } from "zustand";

import type { Declarations } from "../api/declarations";
import type { JsonObject } from "../api/json";
import type { Issue } from "../api/types";
import type { Authorship } from "./authors";
import { type Canvas, type Clash, findBlock } from "./canvas";
import { updateBlock } from "./edits";
import {
  type History,
  mapHistory,
  NO_HISTORY,
  type Step,
  travel,
  withLongerStep,
  withStep,
} from "./history";
import { renamer, type Renames } from "./keys";
import { merge } from "./merge";
import { differ } from "./ops";

/** A longer pause in typing starts a new step of undo. */
const STREAK_PAUSE_MS = 1500;
/** For so long after a keystroke a field is the person's, though it may be saved already. */
const TYPING_HOLD_MS = 10_000;

export type Saving =
  | { status: "saved" | "saving" | "offline" }
  | { status: "refused"; reason: string; issues: Issue[] };

export interface DocumentState {
  canvas: Canvas;
  history: History;
  saving: Saving;
  /** Of the last revision that was checked. */
  issues: Issue[];
  clashes: Clash[];
  /** Who else changed each block, until the person has looked at it. */
  authors: ReadonlyMap<string, string>;
}

/** The canvas as the person sees it. Edits apply here at once, and a `Saver` follows. */
export class CanvasDocument {
  readonly store: StoreApi<DocumentState>;
  /** Called after each of the person's changes. More of a streak is likely to follow. */
  onEdit: (isStreak: boolean) => void = () => {};

  private streak?: { name: string; at: number };
  private typing?: { key: string; fields: string[]; at: number };

  constructor(
    canvas: Canvas,
    public declarations: Declarations,
  ) {
    this.store = createStore<DocumentState>(() => ({
      canvas,
      history: NO_HISTORY,
      saving: { status: "saved" },
      issues: [],
      clashes: [],
      authors: new Map(),
    }));
  }

  get state(): DocumentState {
    return this.store.getState();
  }

  get canvas(): Canvas {
    return this.state.canvas;
  }

  /** Edits that follow each other closely under one `streakName` are undone together. */
  edit(change: (canvas: Canvas) => Canvas, streakName?: string): void {
    const step = { before: this.canvas, after: change(this.canvas) };
    if (!differ(step.before, step.after)) return;
    const at = performance.now();
    const { streak } = this;
    const goesOn = streak && streak.name === streakName && at - streak.at < STREAK_PAUSE_MS;
    this.streak = streakName === undefined ? undefined : { name: streakName, at };
    const history = (goesOn ? withLongerStep : withStep)(this.state.history, step);
    this.store.setState({ canvas: step.after, history });
    this.onEdit(streakName !== undefined);
  }

  /** A keystroke in one of a block's fields. */
  write(key: string, patch: JsonObject): void {
    const fields = Object.keys(patch);
    this.typing = { key, fields, at: performance.now() };
    this.edit((canvas) => updateBlock(canvas, key, patch), `${key} ${fields.join()}`);
  }

  travel(stack: keyof History): void {
    this.stopTyping();
    this.store.setState(travel(this.state, stack, this.declarations));
    this.onEdit(false);
  }

  resolve(clash: Clash, keep: "mine" | "theirs"): void {
    const { key, field, theirs } = clash;
    this.stopTyping();
    this.store.setState({
      clashes: this.state.clashes.filter((other) => other.key !== key || other.field !== field),
    });
    if (keep === "theirs") this.edit((canvas) => updateBlock(canvas, key, { [field]: theirs }));
  }

  markSeen(keys: string[]): void {
    if (!keys.some((key) => this.state.authors.has(key))) return;
    const unseen = [...this.state.authors].filter(([key]) => !keys.includes(key));
    this.store.setState({ authors: new Map(unseen) });
  }

  /** Puts the server's keys in place of draft keys. */
  rename(renames: Renames): void {
    if (renames.size === 0) return;
    const change = renamer(renames, this.declarations);
    if (this.typing) this.typing.key = renames.get(this.typing.key) ?? this.typing.key;
    this.store.setState({
      canvas: change(this.canvas),
      history: mapHistory(this.state.history, change),
    });
  }

  /** Takes in what someone else did on the server. */
  takeTheirs(change: Step, { latest, byBlock }: Authorship): void {
    const { canvas, clashes } = merge(
      {
        base: change.before,
        mine: this.canvas,
        theirs: change.after,
        isHeld: (key, field) => this.isTyping(key, field),
      },
      this.declarations,
    );
    const standing = this.state.clashes.filter(
      (old) => !clashes.some(({ key, field }) => key === old.key && field === old.field),
    );
    const fresh = clashes.map((clash) => ({ ...clash, by: byBlock.get(clash.key) ?? latest }));
    this.streak = undefined;
    this.store.setState({
      canvas,
      clashes: [...standing, ...fresh].filter(({ key }) => findBlock(canvas, key)),
      authors: new Map([...this.state.authors, ...byBlock]),
    });
  }

  /** Takes in what the server did at the person's wish, as a step that they can undo. */
  takeOwn({ before, after }: Step): void {
    this.stopTyping();
    this.edit((mine) => merge({ base: before, mine, theirs: after }, this.declarations).canvas);
  }

  forgetHistory(): void {
    this.store.setState({ history: NO_HISTORY });
  }

  stopTyping(): void {
    this.streak = undefined;
    this.typing = undefined;
  }

  private isTyping(key: string, field: string): boolean {
    const { typing } = this;
    if (!typing || performance.now() - typing.at > TYPING_HOLD_MS) return false;
    return typing.key === key && typing.fields.includes(field);
  }
}
