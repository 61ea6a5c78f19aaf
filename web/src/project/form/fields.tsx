import { type ChangeEvent, type ReactNode, useId, useState } from "react";

import { isSameJson } from "../../api/json";
import { CodeEditor } from "../../code/code-editor";
import { Field, Switch } from "../../ui/field";
import { Options } from "../../ui/options";
import type { Choices } from "./choices";
import { useField } from "./form";
import { numberOr, type TextCodec, TEXT } from "./text-codecs";

export interface FieldProps {
  /** The field's path in the tool's arguments. */
  name: string;
  label: string;
  help?: ReactNode;
  disabled?: boolean;
}

interface TextFieldProps extends FieldProps {
  codec?: TextCodec;
  placeholder?: string;
  /** Lets it hold several lines, and shows this many at least. */
  rows?: number;
  isCode?: boolean;
  isSecret?: boolean;
  suggestions?: string[];
  aside?: ReactNode;
}

export function TextField(props: TextFieldProps): ReactNode {
  const { name, label, help, aside, codec = TEXT, rows, suggestions } = props;
  const { value, error, set } = useField(name);
  const listId = useId();
  // Different texts, such as "1" and "1.0", parse to the same value, so the typed text is kept.
  const [typed, setTyped] = useState<string | null>(null);
  const isOwn = typed !== null && isSameJson(codec.read(typed), value);

  const shared = {
    className: props.isCode ? "input mono" : "input",
    "data-secret": props.isSecret,
    placeholder: props.placeholder,
    disabled: props.disabled,
    autoComplete: "off",
    spellCheck: !props.isCode && !props.isSecret,
    value: isOwn ? typed : codec.write(value),
    onChange({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>): void {
      setTyped(target.value);
      set(codec.read(target.value));
    },
  };
  return (
    <Field label={label} help={help} error={error} aside={aside}>
      {(control) => (
        <>
          {rows ? (
            <textarea {...control} {...shared} rows={rows} />
          ) : (
            <input {...control} {...shared} list={suggestions && listId} />
          )}
          {suggestions && (
            <datalist id={listId}>
              {suggestions.map((suggestion) => (
                <option key={suggestion} value={suggestion} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Field>
  );
}

interface NumberFieldProps extends FieldProps {
  /** What an empty field means. */
  fallback?: number;
  placeholder?: string;
}

export function NumberField({ fallback, ...rest }: NumberFieldProps): ReactNode {
  return <TextField placeholder={fallback?.toString()} codec={numberOr(fallback)} {...rest} />;
}

interface ChoiceFieldProps extends FieldProps {
  choices: Choices;
  /** If given, this is called instead of storing the choice. */
  onChoose?: (choice: string) => void;
  chosen?: string;
}

export function ChoiceField(props: ChoiceFieldProps): ReactNode {
  const { name, label, help, disabled, choices } = props;
  const { value, error, set } = useField(name);
  const { chosen = TEXT.write(value), onChoose = (choice) => set(choice || undefined) } = props;
  return (
    <Field label={label} help={help} error={error}>
      {(control) => (
        <select
          {...control}
          className="input"
          disabled={disabled}
          value={chosen}
          onChange={(event) => onChoose(event.target.value)}
        >
          {!Object.hasOwn(choices, chosen) && <option value={chosen}>{chosen || "Choose…"}</option>}
          <Options titles={choices} />
        </select>
      )}
    </Field>
  );
}

interface SwitchFieldProps extends FieldProps {
  checked?: boolean;
  onChange?: (checked: boolean) => void;
}

export function SwitchField(props: SwitchFieldProps): ReactNode {
  const { value, set } = useField(props.name);
  const { name, label, help, disabled, checked = value === true, onChange = set } = props;
  return (
    <div className="form-switch">
      <Switch label={label} checked={checked} disabled={disabled} onChange={onChange} />
      {help && <p className="field-about muted">{help}</p>}
      <FieldError name={name} />
    </div>
  );
}

interface CodeFieldProps extends FieldProps {
  language: "javascript" | "json" | "sql" | "text";
  minLines?: number;
  placeholder?: string;
}

export function CodeField({ name, label, help, disabled, ...editor }: CodeFieldProps): ReactNode {
  const { value, error, set } = useField(name);
  return (
    <Field label={label} help={help} error={error}>
      {(control) => (
        <CodeEditor
          {...editor}
          label={label}
          control={control}
          value={TEXT.write(value)}
          onChange={disabled ? undefined : set}
        />
      )}
    </Field>
  );
}

/** Shows the server's error for a path that has no control of its own. */
export function FieldError({ name }: { name: string }): ReactNode {
  const { error } = useField(name);
  if (!error) return null;
  return (
    <p className="field-about field-error" role="alert" tabIndex={-1}>
      {error}
    </p>
  );
}

interface GroupProps {
  title: string;
  about?: string;
  children: ReactNode;
}

export function Group({ title, about, children }: GroupProps): ReactNode {
  return (
    <div className="form-group" role="group" aria-label={title}>
      <div>
        <h3>{title}</h3>
        {about && <p className="field-about muted">{about}</p>}
      </div>
      {children}
    </div>
  );
}
