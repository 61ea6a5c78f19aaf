import "./field.css";

import { type ReactNode, useId } from "react";

/** What ties a control to its label, help and error. Spread it on the control. */
export interface ControlProps {
  id: string;
  "aria-describedby": string;
  "aria-invalid": boolean;
}

interface FieldProps {
  label: string;
  help?: ReactNode;
  error?: string;
  /** Sits at the end of the label's line. */
  aside?: ReactNode;
  children: (control: ControlProps) => ReactNode;
}

export function Field({ label, help, error, aside, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <div className="field-head">
        <label htmlFor={id}>{label}</label>
        {aside}
      </div>
      {children({ id, "aria-describedby": `${id}-about`, "aria-invalid": Boolean(error) })}
      <div id={`${id}-about`} className="field-about">
        {error && (
          <p className="field-error" role="alert">
            {error}
          </p>
        )}
        {help && <p className="muted">{help}</p>}
      </div>
    </div>
  );
}

interface SwitchProps {
  label: string;
  checked: boolean;
  disabled?: boolean;
  /** Hides the label from sight, for a switch whose column header already names it. */
  hidesLabel?: boolean;
  onChange: (checked: boolean) => void;
}

export function Switch({ label, checked, disabled, hidesLabel, onChange }: SwitchProps): ReactNode {
  return (
    <label className="switch">
      <input
        type="checkbox"
        role="switch"
        checked={checked}
        disabled={disabled}
        onChange={(event) => onChange(event.target.checked)}
      />
      {hidesLabel ? <span className="visually-hidden">{label}</span> : label}
    </label>
  );
}
