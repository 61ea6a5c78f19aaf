import { paletteEntryOf } from "../../graph/block-groups";
import { blockTitle } from "../../graph/block-title";
import { type Block, idOf } from "../../model/canvas";
import { declarationOf } from "../../model/catalog";
import { type Editor, openChooser, type Option } from "../editor";
import { goTo } from "./selecting";

export function optionFor({ document }: Editor, block: Block, choose: () => void): Option {
  return {
    id: idOf(block),
    title: blockTitle(block, declarationOf(document.declarations, block.type)),
    icon: paletteEntryOf(block.type).icon,
    hint: block.key,
    choose,
  };
}

export function chooseBlock(editor: Editor): void {
  const { blocks } = editor.document.canvas;
  const options = blocks.map((block) => optionFor(editor, block, () => goTo(editor, block)));
  openChooser(editor, { title: "Go to a block", placeholder: "Search by name or key", options });
}
