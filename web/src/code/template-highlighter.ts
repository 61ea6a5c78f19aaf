import { Decoration, MatchDecorator, ViewPlugin } from "@codemirror/view";

import { TEMPLATE } from "./references";

const templateMarks = new MatchDecorator({
  regexp: new RegExp(TEMPLATE),
  decoration: Decoration.mark({ class: "code-template" }),
});

export const templateHighlighter = ViewPlugin.define(
  (view) => ({
    marks: templateMarks.createDeco(view),
    update(update) {
      this.marks = templateMarks.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);
