import "./controls.css";

import { CircleAlert, TriangleAlert } from "lucide-react";
import { type ReactNode, useId } from "react";

import type { Issue } from "../../api/types";
import { problemsAt } from "../../model/problems";
import type { ControlProps } from "../../ui/field";
import { useForm } from "../form-context";
import type { SlotProps } from "./slot";

export function ProblemList({
  problems,
}: {
  problems: Pick<Issue, "severity" | "reason">[];
}): ReactNode {
  return problems.map(({ severity, reason }) => (
    <p
      key={reason}
      className={`param-problem param-${severity}`}
      role={severity === "error" ? "alert" : "status"}
    >
      {severity === "error" ? <CircleAlert /> : <TriangleAlert />}
      <span className="grow">{reason}</span>
    </p>
  ));
}

/** The problems at `path`, less those that the controls of the `inner` paths show. */
export function ProblemsAt({ path, inner }: { path: string; inner: string[] }): ReactNode {
  return <ProblemList problems={problemsAt(useForm().problems, path, inner)} />;
}

/** Shows what stands between backticks as code. */
export function Help({ text }: { text?: string }): ReactNode {
  if (!text) return null;
  return (
    <p className="param-help">
      {text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
    </p>
  );
}

interface FieldFrameProps extends SlotProps {
  aside?: ReactNode;
  children: (control: ControlProps, problems: Issue[]) => ReactNode;
}

/** The label, problems and help around one input. */
export function FieldFrame({ slot, aside, children }: FieldFrameProps): ReactNode {
  const id = useId();
  const problems = problemsAt(useForm().problems, slot.path);
  const isInvalid = problems.some(({ severity }) => severity === "error");
  return (
    <div className="field">
      {!slot.hidesLabel && (
        <div className="field-head">
          <label htmlFor={id}>{slot.label}</label>
          {aside}
        </div>
      )}
      {children({ id, "aria-describedby": `${id}-about`, "aria-invalid": isInvalid }, problems)}
      <div id={`${id}-about`} className="field-about">
        <ProblemList problems={problems} />
        <Help text={slot.help} />
      </div>
    </div>
  );
}

interface GroupFrameProps extends SlotProps {
  /** The paths whose problems the controls inside show. */
  inner: string[];
  aside?: ReactNode;
  children: ReactNode;
}

/** The label, problems and help around several inputs. */
export function GroupFrame({ slot, inner, aside, children }: GroupFrameProps): ReactNode {
  return (
    <div className="field" role="group" aria-label={slot.label}>
      {(!slot.hidesLabel || aside) && (
        <div className="field-head">
          <span>{!slot.hidesLabel && slot.label}</span>
          {aside}
        </div>
      )}
      {children}
      <div className="field-about">
        <ProblemsAt path={slot.path} inner={inner} />
        <Help text={slot.help} />
      </div>
    </div>
  );
}

interface ModesProps<Mode> {
  label: string;
  modes: readonly Mode[];
  chosen: Mode;
  onChoose: (mode: Mode) => void;
}

/** A segmented control that chooses one mode. */
export function Modes<Mode extends string>({
  label,
  modes,
  chosen,
  onChoose,
}: ModesProps<Mode>): ReactNode {
  const name = useId();
  return (
    <span className="param-modes" role="radiogroup" aria-label={label}>
      {modes.map((mode) => (
        <label key={mode}>
          <input
            type="radio"
            name={name}
            checked={mode === chosen}
            onChange={() => onChoose(mode)}
          />
          {mode}
        </label>
      ))}
    </span>
  );
}
