import {
  BaseEdge,
  EdgeLabelRenderer,
  type EdgeProps,
  getBezierPath,
  getSmoothStepPath,
} from "@xyflow/react";
import { Plus, Trash2 } from "lucide-react";
import { memo, type ReactNode, useContext, useState } from "react";

import { IconButton } from "../ui/button";
import type { WireEdge } from "./elements";
import { Actions } from "./graph-actions";
import { MarkLabel } from "./marks";

const HIT_WIDTH = 24;

function Line(props: EdgeProps<WireEdge>): ReactNode {
  const actions = useContext(Actions);
  const [isHovered, setHovered] = useState(false);
  const { edge, mark } = props.data ?? {};
  // A curve that leads backwards would pass behind its own blocks.
  const [path, x, y] =
    props.targetX < props.sourceX
      ? getSmoothStepPath({ ...props, borderRadius: 16, offset: 24 })
      : getBezierPath(props);

  return (
    <g onPointerEnter={() => setHovered(true)} onPointerLeave={() => setHovered(false)}>
      <BaseEdge path={path} interactionWidth={HIT_WIDTH} />
      {mark && (
        <EdgeLabelRenderer>
          <MarkLabel mark={mark} className="wire-mark" style={{ left: x, top: y }} />
        </EdgeLabelRenderer>
      )}
      {actions && edge && isHovered && (
        <EdgeLabelRenderer>
          <div
            className="wire-tools nodrag nopan"
            style={{ left: x, top: y }}
            onClick={(event) => event.stopPropagation()}
          >
            <IconButton
              label="Insert a block"
              icon={Plus}
              onClick={({ clientX, clientY }) => actions.addInto(edge, { x: clientX, y: clientY })}
            />
            <IconButton label="Delete the wire" icon={Trash2} onClick={() => actions.cut(edge)} />
          </div>
        </EdgeLabelRenderer>
      )}
    </g>
  );
}

export const Wire = memo(Line);
