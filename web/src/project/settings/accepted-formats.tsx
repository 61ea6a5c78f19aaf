import { type ReactNode, useState } from "react";

import { itemsOf } from "../../api/json";
import { Field } from "../../ui/field";
import { Group } from "../form/fields";
import { useField } from "../form/form";
import { TEXT } from "../form/text-codecs";

const COMMON_TYPES = {
  "application/json": "JSON",
  "application/x-www-form-urlencoded": "Form",
  "multipart/form-data": "Form with files",
  "text/plain": "Text",
  "application/octet-stream": "Bytes",
};

/** The one list of accepted types, as its two controls hold it. */
interface Formats {
  checked: string[];
  others: string;
}

function formatsOf(types: string[]): Formats {
  const isCommon = (type: string): boolean => Object.hasOwn(COMMON_TYPES, type);
  return {
    checked: types.filter(isCommon),
    others: types.filter((type) => !isCommon(type)).join("\n"),
  };
}

function typesOf({ checked, others }: Formats): string[] {
  const typed = others.split(/[\n,]/).map((type) => type.trim());
  return [...new Set([...checked, ...typed.filter((type) => type !== "")])];
}

export function AcceptedFormats(): ReactNode {
  const { value, error, set } = useField("acceptedContentTypes");
  // The controls keep their own state. Otherwise, typing application/json-seq would tick the JSON
  // checkbox halfway through.
  const [edited, setEdited] = useState<Formats | null>(null);
  const { checked, others } = edited ?? formatsOf(itemsOf(value).map(TEXT.write));

  function change(formats: Formats): void {
    setEdited(formats);
    set(typesOf(formats));
  }

  function check(type: string, isOn: boolean): void {
    change({ others, checked: isOn ? [...checked, type] : checked.filter((it) => it !== type) });
  }

  return (
    <Group title="Accepted formats" about="A body in any other format gets 415.">
      <div className="form-checks">
        {Object.entries(COMMON_TYPES).map(([type, title]) => (
          <label key={type} title={type}>
            <input
              type="checkbox"
              checked={checked.includes(type)}
              onChange={({ target }) => check(type, target.checked)}
            />
            {title}
          </label>
        ))}
      </div>
      <Field
        label="Other media types"
        help="One on each line, such as text/csv. Use image/* for any image, and */* for anything."
        error={error}
      >
        {(control) => (
          <textarea
            {...control}
            className="input mono"
            rows={2}
            spellCheck={false}
            value={others}
            onChange={({ target }) => change({ checked, others: target.value })}
          />
        )}
      </Field>
    </Group>
  );
}
