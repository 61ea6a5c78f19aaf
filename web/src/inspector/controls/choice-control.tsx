import type { ReactNode } from "react";

import { toJsonText } from "../../api/json";
import { humanize } from "../../model/wording";
import { Switch } from "../../ui/field";
import { Computable } from "./computable";
import { FieldFrame } from "./frames";
import type { SlotProps } from "./slot";

export interface Option {
  value: string;
  label: string;
  /** Another spelling that the data may hold, such as an id. */
  alias?: string;
}

interface ChoiceControlProps extends SlotProps {
  /** Undefined while the options are loading. */
  options: Option[] | undefined;
}

/** Names of programs keep their spelling. */
const VERBATIM = /^(sh|pwsh)$/;
const CHOICE_WORDS: Record<string, string> = {
  asc: "Ascending",
  desc: "Descending",
  incr: "Count up",
};

export function optionsOf(choices: string[] = []): Option[] {
  return choices
    .filter((value) => value !== "")
    .map((value) => ({
      value,
      label: CHOICE_WORDS[value] ?? (VERBATIM.test(value) ? value : humanize(value)),
    }));
}

export function ChoiceControl({ slot, options }: ChoiceControlProps): ReactNode {
  const { label, value = "", fallback, isRequired, placeholder, onChange } = slot;
  const given = typeof value === "string" ? value : toJsonText(value);
  const wanted = given === "" && typeof fallback === "string" ? fallback : given;
  const chosen = options?.find((option) => option.value === wanted || option.alias === wanted);
  const canBeEmpty = wanted === "" || !(isRequired || fallback !== undefined);

  return (
    <Computable slot={slot}>
      {(toggle) => (
        <FieldFrame slot={slot} aside={toggle}>
          {(control) => (
            <select
              className="input"
              aria-label={slot.hidesLabel ? label : undefined}
              value={chosen?.value ?? wanted}
              onChange={(event) => onChange(event.target.value || undefined)}
              {...control}
            >
              {canBeEmpty && (
                <option value="">{placeholder ?? (isRequired ? "Choose…" : "Not set")}</option>
              )}
              {!chosen && wanted !== "" && (
                <option value={wanted}>{options ? `${wanted} (not found)` : wanted}</option>
              )}
              {options?.map((option) => (
                <option key={option.value} value={option.value}>
                  {option.label}
                </option>
              ))}
            </select>
          )}
        </FieldFrame>
      )}
    </Computable>
  );
}

export function SwitchControl({ slot }: SlotProps): ReactNode {
  const { label, value, fallback, isRequired, onChange } = slot;
  // Off is the same as unset, unless the default is on.
  const off = isRequired || fallback || slot.shape.scripts ? false : undefined;
  return (
    <Computable slot={slot}>
      {(toggle) => (
        <FieldFrame slot={{ ...slot, hidesLabel: true }}>
          {() => (
            <div className="param-switch">
              <Switch
                label={label}
                checked={Boolean(value ?? fallback)}
                onChange={(isOn) => onChange(isOn || off)}
              />
              {toggle}
            </div>
          )}
        </FieldFrame>
      )}
    </Computable>
  );
}
