import { Panel } from "@xyflow/react";
import {
  CircleAlert,
  GitCompareArrows,
  Pencil,
  Plus,
  Shapes,
  TriangleAlert,
  Upload,
  X,
} from "lucide-react";
import { memo, type MouseEvent, type ReactNode } from "react";

import { FIT_OPTIONS } from "../graph/graph";
import { findBlock, idOf } from "../model/canvas";
import { Button, IconButton } from "../ui/button";
import { counted } from "../ui/counted";
import { Empty } from "../ui/states";
import { openPalette } from "./actions/adding";
import { open, showConflict } from "./actions/selecting";
import { CommandButton, tooltipOf } from "./command-button";
import { COMMANDS, perform } from "./commands";
import { openChooser, type Option, useDocument, useEditor } from "./editor";
import { issueText } from "./use-issues";

const names = new Intl.ListFormat("en");

function OthersEdits(): ReactNode {
  const { document, flow } = useEditor();
  const authors = useDocument((state) => state.authors);
  const blocks = useDocument(({ canvas }) => canvas.blocks).filter(({ key }) => authors.has(key));
  if (blocks.length === 0) return null;

  function showThem(): void {
    void flow.fitView({ ...FIT_OPTIONS, nodes: blocks.map((block) => ({ id: idOf(block) })) });
  }

  const who = names.format(new Set(blocks.map(({ key }) => authors.get(key) ?? "")));
  return (
    <div className="graph-tools">
      <Button look="quiet" icon={Pencil} title="Bring them into view" onClick={showThem}>
        {who} changed {counted(blocks.length, "block")}
      </Button>
      <IconButton
        label="Clear the marks"
        icon={X}
        onClick={() => document.markSeen([...authors.keys()])}
      />
    </div>
  );
}

function ConflictCount(): ReactNode {
  const editor = useEditor();
  const count = useDocument(({ conflicts }) => conflicts.length);
  if (count === 0) return null;
  return (
    <div className="graph-tools workbench-issues" data-severity="warning">
      <Button look="quiet" icon={GitCompareArrows} onClick={() => showConflict(editor)}>
        {counted(count, "conflict")}
      </Button>
    </div>
  );
}

function IssueCount(): ReactNode {
  const editor = useEditor();
  const issues = useDocument((state) => state.issues);
  if (issues.length === 0) return null;

  function listThem({ currentTarget }: MouseEvent): void {
    const options = issues.map((issue, index): Option => ({
      id: String(index),
      title: issue.block,
      detail: issueText(editor, issue),
      icon: issue.severity === "error" ? CircleAlert : TriangleAlert,
      choose: () => {
        const block = findBlock(editor.document.canvas, issue.block);
        if (block) open(editor, block);
      },
    }));
    const { left, bottom } = currentTarget.getBoundingClientRect();
    openChooser(editor, {
      title: "Issues",
      placeholder: "Search issues",
      options,
      at: { x: left, y: bottom + 8 },
    });
  }

  const hasError = issues.some(({ severity }) => severity === "error");
  return (
    <div className="graph-tools workbench-issues" data-severity={hasError ? "error" : "warning"}>
      <Button look="quiet" icon={hasError ? CircleAlert : TriangleAlert} onClick={listThem}>
        {counted(issues.length, "issue")}
      </Button>
    </div>
  );
}

function EmptyCanvas(): ReactNode {
  const editor = useEditor();
  if (useDocument(({ canvas }) => canvas.blocks.length > 0)) return null;
  return (
    <div className="workbench-empty">
      <Empty icon={Shapes} title="This flow has no blocks yet">
        {editor.mayEdit && (
          <>
            <p>Add one, import a file, or ask an agent and watch it draw.</p>
            <div className="row">
              <Button look="primary" icon={Plus} onClick={() => openPalette(editor)}>
                Add the first block
              </Button>
              <Button icon={Upload} onClick={() => void perform(editor, COMMANDS.import)}>
                Import a flow file
              </Button>
            </div>
          </>
        )}
      </Empty>
    </div>
  );
}

function Panels(): ReactNode {
  const editor = useEditor();
  return (
    <>
      <EmptyCanvas />
      {editor.mayEdit && (
        <Panel position="top-left" className="graph-tools">
          <Button
            look="quiet"
            icon={Plus}
            title={tooltipOf(COMMANDS.add)}
            onClick={() => openPalette(editor)}
          >
            Add a block
          </Button>
          <CommandButton command={COMMANDS.addNote} />
          <CommandButton command={COMMANDS.undo} isRepeatable />
          <CommandButton command={COMMANDS.redo} isRepeatable />
        </Panel>
      )}
      <Panel position="top-right" className="workbench-news">
        <ConflictCount />
        <IssueCount />
        <OthersEdits />
      </Panel>
      <Panel position="bottom-left" className="graph-tools">
        <CommandButton command={COMMANDS.zoomOut} isRepeatable />
        <CommandButton command={COMMANDS.zoomIn} isRepeatable />
        <CommandButton command={COMMANDS.fit} />
        <CommandButton command={COMMANDS.layOut} />
      </Panel>
    </>
  );
}

/** The controls that float over the graph. */
export const GraphPanels = memo(Panels);
