import { type ReactNode, useState } from "react";

import { useHasRole } from "../../api/me";
import type { Tool } from "../../api/results";
import type { Named, Route } from "../../api/types";
import { Switch } from "../../ui/field";
import { toast } from "../../ui/toast";
import { change } from "../change";
import type { Column } from "./listing";

interface LiveSwitchProps {
  label: string;
  isOn: boolean;
  onSwitch: (isOn: boolean) => Promise<unknown>;
}

/** The switch updates optimistically, and reverts if the change is refused or needs approval. */
function LiveSwitch({ label, isOn, onSwitch }: LiveSwitchProps): ReactNode {
  const [wanted, setWanted] = useState<boolean | null>(null);
  async function onChange(checked: boolean): Promise<void> {
    setWanted(checked);
    await onSwitch(checked).catch(toast);
    setWanted(null);
  }
  return (
    <Switch
      label={label}
      hidesLabel
      checked={wanted ?? isOn}
      disabled={!useHasRole("creator")}
      onChange={(checked) => void onChange(checked)}
    />
  );
}

type Switched = Named & Partial<Pick<Route, "active" | "devActive">>;

const SWITCHES = [
  { title: "Development", field: "devActive" },
  { title: "Production", field: "active" },
] as const;

export function switchColumns(tool: Tool, idArgument: string): Column<Switched>[] {
  return SWITCHES.map(({ title, field }) => ({
    title,
    isNarrow: true,
    cell: (row) => (
      <LiveSwitch
        label={`${row.name} in ${title.toLowerCase()}`}
        isOn={row[field] === true}
        onSwitch={(isOn) => change(tool, { [idArgument]: row.id, [field]: isOn })}
      />
    ),
  }));
}
