import type { ReactNode } from "react";

import { useAll } from "../api/pages";
import type { Kind, Named } from "../api/types";
import { RunLink } from "../inspector/run-link";
import { Button } from "../ui/button";
import { Options, Select } from "../ui/options";
import type { HistoryFilter } from "./history";
import { ENVIRONMENT_TITLES } from "./summary";

const STATUS_TITLES = {
  succeeded: "Succeeded",
  failed: "Failed",
  in_doubt: "In doubt",
  running: "Running",
  waiting: "Waiting",
  queued: "Queued",
  denied: "Denied",
  cancelled: "Cancelled",
};

const GROUPS: { kind: Kind; title: string }[] = [
  { kind: "route", title: "Routes" },
  { kind: "workflow", title: "Workflows" },
  { kind: "flow", title: "Flows" },
];

/** `chosen` is offered even if it is deleted. */
function ItemOptions(props: { kind: Kind; title: string; chosen?: Named }): ReactNode {
  const { kind, title, chosen } = props;
  const listed = useAll(`list_${kind}s`).data ?? [];
  const items = chosen && !listed.some(({ id }) => id === chosen.id) ? [chosen, ...listed] : listed;
  if (items.length === 0) return null;
  return (
    <optgroup label={title}>
      <Options titles={Object.fromEntries(items.map(({ id, name }) => [`${kind}/${id}`, name]))} />
    </optgroup>
  );
}

interface RunFiltersProps {
  filter: HistoryFilter;
  /** Of the item that `filter.id` names, if its runs tell it. */
  itemName?: string;
  onChange: (filter: HistoryFilter) => void;
}

export function RunFilters({ filter, itemName, onChange }: RunFiltersProps): ReactNode {
  const chosen = filter.id ? { id: filter.id, name: itemName ?? "The chosen one" } : undefined;
  return (
    <div className="run-filters" role="search" aria-label="Filters">
      <select
        className="input"
        aria-label="Runs of"
        value={[filter.kind, filter.id].filter(Boolean).join("/")}
        onChange={({ target }) => {
          const [kind, id] = target.value.split("/");
          onChange({ ...filter, kind, id });
        }}
      >
        <Options
          titles={{ "": "Everything", route: "All routes", run: "All workflows and flows" }}
        />
        {GROUPS.map(({ kind, title }) => (
          <ItemOptions
            key={kind}
            kind={kind}
            title={title}
            chosen={kind === filter.kind ? chosen : undefined}
          />
        ))}
      </select>
      <Select
        label="Status"
        titles={{ "": "Any status", ...STATUS_TITLES }}
        value={filter.status ?? ""}
        onChoose={(status) => onChange({ ...filter, status })}
      />
      <Select
        label="Environment"
        titles={{ "": "Both environments", ...ENVIRONMENT_TITLES }}
        value={filter.env ?? ""}
        onChoose={(env) => onChange({ ...filter, env })}
      />
      {filter.parent && (
        <p className="run-filters-parent">
          Started by <RunLink id={filter.parent} name="run" />
        </p>
      )}
      {Object.values(filter).some(Boolean) && (
        <Button look="quiet" onClick={() => onChange({})}>
          Clear filters
        </Button>
      )}
    </div>
  );
}
