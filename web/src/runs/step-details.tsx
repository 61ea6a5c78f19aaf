import { X } from "lucide-react";
import type { ReactNode } from "react";

import { BlockIcon } from "../graph/block-icon";
import { StepWarnings } from "../graph/step-warnings";
import type { Block } from "../model/canvas";
import { Status } from "../ui/badge";
import { IconButton } from "../ui/button";
import { Notice } from "../ui/states";
import { Time } from "../ui/time";
import { type Step, usageText } from "./execution";
import { Facts, KnownValue } from "./facts";
import { StepTime } from "./trace-row";

interface HeadProps {
  block: Pick<Block, "key" | "type">;
  title: string;
  onClose: () => void;
}

export function DetailsHead({ block, title, onClose }: HeadProps): ReactNode {
  return (
    <header className="row">
      <span className="run-block-icon">
        <BlockIcon type={block.type} />
      </span>
      <div className="grow">
        <h2 className="truncate">{title}</h2>
        <code className="muted">{block.key}</code>
      </div>
      <IconButton label="Back to the whole run" icon={X} onClick={onClose} />
    </header>
  );
}

export function StepDetails({ step }: { step: Step }): ReactNode {
  const { status, startedAt, path, handle, usage, error, params, isKept } = step;
  const hasRun = status !== "skipped" && !isKept;
  const hasParams = params && Object.keys(params).length > 0;
  return (
    <>
      <Facts
        facts={{
          Status: <Status status={status} />,
          Started: hasRun && <Time at={startedAt} />,
          Took: hasRun && !step.isMocked && <StepTime step={step} />,
          Mocked: step.isMocked && "A hook of the test stood in for it. It did not run.",
          Kept: isKept && "From the run that this one resumes. It did not run again.",
          Path: path?.includes("/") && <code>{path}</code>,
          "Left by": handle !== "source" && handle,
          Usage: usage && usageText(usage),
        }}
      />
      {error && <Notice tone={status === "in_doubt" ? "warn" : "bad"}>{error}</Notice>}
      <StepWarnings step={step} />
      {step.isTruncated && <Notice tone="info">A value of this step was long, and was cut.</Notice>}
      <KnownValue label="Result" value={step.output} />
      <KnownValue label="Whole result" value={step.fullOutput} />
      <KnownValue label="Input" value={step.input} />
      <KnownValue label="Parameters" value={hasParams ? params : undefined} />
    </>
  );
}
