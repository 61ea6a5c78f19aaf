import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { callTool } from "../../api/client";
import { Time } from "../../ui/time";
import { ChoiceField, CodeField, SwitchField, TextField } from "../form/fields";
import { useForm } from "../form/form";
import { problemsIn } from "../form/refusal";
import { TEXT } from "../form/text-codecs";

const CUSTOM = "";
const PRESETS = {
  "*/5 * * * *": "Every 5 minutes",
  "0 * * * *": "Every hour",
  "0 8 * * *": "Every day at 8:00",
  "0 8 * * MON-FRI": "Weekdays at 8:00",
  "0 8 * * MON": "Mondays at 8:00",
  "0 8 1 * *": "The 1st of each month at 8:00",
  [CUSTOM]: "Custom",
};
const OVERLAPS = { allow: "Start another", skip: "Skip this time", queue: "Start afterwards" };
const TIME_ZONES = [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])];

export const SCHEDULE_FIELDS = ["schedule", "timezone", "overlap", "catchUp", "payload"];

function NextTimes(): ReactNode {
  const { values, errorAt } = useForm();
  const args = { schedule: TEXT.write(values.schedule), timezone: values.timezone || undefined };
  const { data, error } = useQuery({
    queryKey: ["preview_schedule", args],
    queryFn: () => callTool("preview_schedule", args),
    enabled: args.schedule !== "",
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (args.schedule === "" || errorAt("schedule") || errorAt("timezone")) return null;
  const times = data?.upcoming ?? [];
  const reason = error && (problemsIn(error)[0]?.reason ?? error.message);
  return (
    <div className="field">
      <p className="field-head">Next times, in your time zone</p>
      {reason && <p className="field-about muted">None yet. {reason}</p>}
      {data && times.length === 0 && <p className="field-about muted">None: its time is past.</p>}
      <ul className="next-times" aria-label="Next times">
        {times.map((time) => (
          <li key={time} className="badge tone-neutral">
            <Time at={time} />
          </li>
        ))}
      </ul>
    </div>
  );
}

export function ScheduleFields(): ReactNode {
  const { values, set } = useForm();
  const schedule = TEXT.write(values.schedule);
  return (
    <>
      <div className="form-columns">
        <ChoiceField
          name="preset"
          label="Repeats"
          choices={PRESETS}
          chosen={Object.hasOwn(PRESETS, schedule) ? schedule : CUSTOM}
          onChoose={(preset) => set("schedule", preset)}
        />
        <TextField
          name="schedule"
          label="Schedule"
          isCode
          help="Cron, @every 2h15m or @at a time."
        />
        <TextField name="timezone" label="Time zone" suggestions={TIME_ZONES} />
      </div>
      <NextTimes />
      <CodeField
        name="payload"
        label="Input"
        language="json"
        minLines={2}
        help="Optional JSON, which each run starts with."
      />
      <details>
        <summary>More options</summary>
        <div className="stack">
          <ChoiceField name="overlap" label="While the last run has not ended" choices={OVERLAPS} />
          <SwitchField
            name="catchUp"
            label="Catch up"
            help="After downtime, starts one run for the times that were missed."
          />
        </div>
      </details>
    </>
  );
}
