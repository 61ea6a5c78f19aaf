import { ApiError, callTool } from "../api/client";
import type { Results } from "../api/results";
import type { Issue, Target } from "../api/types";
import { authorshipOf } from "./authors";
import { unsetValueOf, dropEchoedDefaults } from "./unset-fields";
import type { Block, Canvas } from "./canvas";
import { withoutConflicts } from "./conflicts";
import type { CanvasDocument } from "./document";
import { renameKeys, type Renames } from "./keys";
import { inferSaveOutcome } from "./lost-save";
import { type Op, opsBetween } from "./ops";
import { readCanvas } from "./view";

export type SavedView = Results["get_canvas"];

export function fetchCanvas(target: Target): Promise<SavedView> {
  return callTool("get_canvas", { target });
}

export function isStaleRevision(error: unknown): boolean {
  return error instanceof ApiError && error.code === "stale_revision";
}

/** Tracks the server's copy of a document, and pushes and pulls changes. Calls must not overlap. */
export class Remote {
  private base: Canvas;
  /**
   * The last saved state of every block, removed ones included, as `restore_block` would restore
   * it.
   */
  private readonly lastSaved = new Map<string, Block>();
  /** What was sent by a save that got no reply. */
  private unconfirmed?: Canvas;

  constructor(
    private readonly target: Target,
    private readonly document: CanvasDocument,
    public revision: number,
  ) {
    this.base = document.canvas;
    this.setBase(this.base, revision);
  }

  get hasUnconfirmedSave(): boolean {
    return this.unconfirmed !== undefined;
  }

  unsavedOps(): Op[] {
    const { declarations } = this.document;
    return opsBetween(this.base, this.outgoing(), this.lastSaved, (type, field) =>
      unsetValueOf(declarations, type, field),
    );
  }

  async push(): Promise<void> {
    const [sent, ops] = [this.outgoing(), this.unsavedOps()];
    if (ops.length === 0) return;
    try {
      const { revision, refs = {} } = await this.edit({ ops, validate: false });
      this.confirm(sent, new Map(Object.entries(refs)), revision);
    } catch (error) {
      if (error instanceof ApiError && error.isUnreachable) this.unconfirmed = sent;
      throw error;
    }
  }

  /** Merges the server's canvas into the document. An `own` change is one that the person asked for. */
  async pull(origin: "own" | "theirs"): Promise<void> {
    const { target, document } = this;
    const view = await fetchCanvas(target);
    if (view.revision === this.revision) {
      this.unconfirmed = undefined;
      return;
    }
    const { items } = await callTool("list_revisions", { target });
    const current = readCanvas(target.kind, view, document.declarations);
    this.reconcileLostSave(current);
    const after = dropEchoedDefaults(this.base, current, document.declarations);

    const change = { before: this.base, after };
    const revisions = items.filter(
      ({ revision }) => revision > this.revision && revision <= view.revision,
    );
    // Undo cannot bring back a block whose key a flow file has given to another.
    const reusesKey = after.blocks.some(
      ({ key, type }) => (this.lastSaved.get(key)?.type ?? type) !== type,
    );
    this.setBase(after, view.revision);
    if (origin === "own") document.mergeOwnChange(change);
    else document.mergeRemoteChange(change, authorshipOf(change, revisions));
    if (reusesKey) document.clearHistory();
  }

  async check(): Promise<Issue[]> {
    const { issues = [] } = await this.edit({ ops: [] });
    return issues.map(({ message, reason = message, block = "", ...rest }) => ({
      ...rest,
      block,
      reason,
    }));
  }

  async layOut(): Promise<void> {
    await this.edit({ ops: [], auto_layout: true, validate: false });
  }

  /** Reverts to the server's canvas, as a step that can itself be undone. */
  discardUnsaved(): void {
    this.document.edit(() => this.base);
  }

  // A field in conflict is not sent. Two pages would otherwise overwrite each other without end.
  private outgoing(): Canvas {
    const { canvas, conflicts } = this.document.state;
    return withoutConflicts(canvas, this.base, conflicts);
  }

  private edit(args: object): Promise<Results["edit_canvas"]> {
    return callTool("edit_canvas", { target: this.target, revision: this.revision, ...args });
  }

  // The server does not rename keys inside `{{ }}`. So `base` keeps the data as it was sent, and
  // the next save sends the renamed templates.
  private confirm(sent: Canvas, renames: Renames, revision: number): void {
    this.setBase(renameKeys(sent, renames), revision);
    this.document.rename(renames);
  }

  private reconcileLostSave(current: Canvas): void {
    const { base, unconfirmed: sent, document } = this;
    if (!sent) return;
    this.unconfirmed = undefined;
    const { renames, hasArrived } = inferSaveOutcome(
      { base, sent, current },
      document.declarations,
    );
    if (hasArrived) this.confirm(sent, renames, this.revision + 1);
    else document.rename(renames);
  }

  private setBase(canvas: Canvas, revision: number): void {
    this.base = canvas;
    this.revision = revision;
    for (const block of canvas.blocks) this.lastSaved.set(block.key, block);
  }
}
