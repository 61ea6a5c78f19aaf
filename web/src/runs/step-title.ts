import { useMemo } from "react";

import { useDeclarations } from "../api/declarations";
import { blockTitle } from "../graph/block-title";
import type { Canvas } from "../model/canvas";
import type { Step } from "./execution";

type Titled = Pick<Step, "key" | "type" | "isInCall">;

/** Names each step as the canvas names its block. */
export function useStepTitles(canvas: Canvas | undefined): (step: Titled) => string {
  const declared = useDeclarations().data?.blocks;
  return useMemo(() => {
    const declarations = new Map(declared?.map((each) => [each.type, each]));
    const blocks = new Map(canvas?.blocks.map((block) => [block.key, block]));
    return ({ key, type, isInCall }) => {
      const block = isInCall ? undefined : blocks.get(key);
      const declaration = declarations.get(type);
      return block ? blockTitle(block, declaration) : (declaration?.name ?? type);
    };
  }, [canvas, declared]);
}
