import type { ReactNode } from "react";

import { useIntegrations } from "../../api/integrations";
import { namesById } from "../form/choices";
import { ChoiceField, NumberField, SwitchField, TextField } from "../form/fields";
import { LINES, OPTIONAL_TEXT } from "../form/text-codecs";

const NUMBERS = [
  { name: "batchSize", label: "Messages for each run", fallback: 1 },
  { name: "maxBytes", label: "Most bytes in a batch", fallback: 1_048_576 },
  { name: "maxWaitMs", label: "Wait for a batch, in ms", fallback: 0 },
  { name: "concurrency", label: "Runs at once", fallback: 1 },
  { name: "maxAttempts", label: "Attempts", fallback: 3 },
  { name: "retryDelayMs", label: "Pause before a retry, in ms", fallback: 1000 },
];
const COMMIT_MODES = { auto: "When its run ends", manual: "When a script says so" };

export const QUEUE_FIELDS = [
  "integrationId",
  "source",
  "commitMode",
  ...NUMBERS.map(({ name }) => name),
];

export function QueueFields({ variant }: { variant: string }): ReactNode {
  const queues = (useIntegrations().data ?? []).filter(
    (integration) => integration.group === "queue" && integration.variant === variant,
  );
  const optional = { codec: OPTIONAL_TEXT, isCode: true };
  return (
    <>
      <div className="form-columns">
        <ChoiceField
          name="integrationId"
          label="Queue"
          choices={namesById(queues)}
          help={queues.length === 0 && `Add a ${variant} queue under Integrations first.`}
        />
        <TextField name="source.stream" label="Stream" isCode />
      </div>
      <SwitchField
        name="source.fromBeginning"
        label="Also read the messages that are there already"
      />
      <details>
        <summary>More options</summary>
        <div className="form-columns trigger-options">
          {NUMBERS.map((number) => (
            <NumberField key={number.name} {...number} />
          ))}
          <ChoiceField name="commitMode" label="Acknowledge a message" choices={COMMIT_MODES} />
          <NumberField
            name="source.claimIdleMs"
            label="Deliver again after, in ms"
            placeholder="60000"
          />
          <TextField
            name="source.consumerGroup"
            label="Consumer group"
            placeholder="Its own"
            {...optional}
          />
          {variant === "Redis" && (
            <TextField
              name="source.consumer"
              label="Consumer"
              placeholder="The host's name"
              {...optional}
            />
          )}
          {variant === "NATS" ? (
            <TextField
              name="source.filterSubjects"
              label="Only these subjects"
              help="One on each line."
              codec={LINES}
              rows={2}
              isCode
            />
          ) : (
            <TextField
              name="source.dlqStream"
              label="Dead letter stream"
              placeholder="stream:dlq"
              {...optional}
            />
          )}
        </div>
      </details>
    </>
  );
}
