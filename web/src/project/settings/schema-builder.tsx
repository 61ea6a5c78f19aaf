import "./schema-builder.css";

import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";

import { isObject, itemsOf, type JsonObject, membersOf } from "../../api/json";
import { Button, IconButton } from "../../ui/button";
import { titlesOf } from "../form/choices";
import { ChoiceField, CodeField, FieldError, SwitchField, TextField } from "../form/fields";
import { useForm, useField } from "../form/form";
import { ItemLine, ItemList } from "../form/item-list";
import { ANY, OPTIONAL_TEXT, TEXT } from "../form/text-codecs";
import { pick } from "../form/values";
import { DATA_TYPES, RULES } from "./schema-types";

/** What a node of each type starts with, where it needs something. */
const INITIAL_NODES: Record<string, JsonObject> = {
  enum: { rules: [{ type: "values" }] },
  arr: { items: { dataType: "str" } },
};

function useNode(name: string): JsonObject & { dataType: string } {
  const { value } = useField(name);
  const node = membersOf(value);
  return { ...node, dataType: TEXT.write(node.dataType) };
}

interface TypeChoiceProps {
  name: string;
  label: string;
  choices?: Record<string, string>;
  /** What an object starts with. */
  properties?: JsonObject[];
}

function TypeChoice({ name, label, choices, properties = [] }: TypeChoiceProps): ReactNode {
  const { set } = useField(name);
  const node = useNode(name);
  function choose(dataType: string): void {
    if (!dataType) return set(undefined);
    const fitting = DATA_TYPES[dataType]?.rules ?? [];
    const rules = itemsOf(node.rules).filter(
      (rule) => isObject(rule) && fitting.includes(TEXT.write(rule.type)),
    );
    set({
      ...pick(node, ["key", "required"]),
      dataType,
      ...(rules.length > 0 && { rules }),
      ...(dataType === "object" ? { properties } : INITIAL_NODES[dataType]),
    });
  }
  return (
    <ChoiceField
      name={`${name}.dataType`}
      label={label}
      choices={choices ?? titlesOf(DATA_TYPES)}
      onChoose={choose}
    />
  );
}

function RuleLine({ name, dataType }: { name: string; dataType: string }): ReactNode {
  const { set } = useField(name);
  const type = TEXT.write(useField(`${name}.type`).value);
  const { title = type, choices, isList, codec, placeholder = "Value" } = RULES[type] ?? {};
  const value = { name: `${name}.value`, label: title };
  return (
    <div className="form-line schema-rule">
      <ChoiceField
        name={`${name}.type`}
        label="Rule"
        choices={titlesOf(RULES, DATA_TYPES[dataType]?.rules)}
        onChoose={(chosen) => set({ type: chosen })}
      />
      {choices ? (
        <ChoiceField {...value} choices={choices} />
      ) : (
        <TextField {...value} {...{ codec, placeholder }} rows={isList ? 3 : undefined} />
      )}
      {dataType === "str" && (
        <TextField
          name={`${name}.message`}
          label="Message"
          placeholder="Your own message"
          codec={OPTIONAL_TEXT}
        />
      )}
      <IconButton label="Remove the rule" icon={X} onClick={() => set(undefined)} />
    </div>
  );
}

function AddRule({ name }: { name: string }): ReactNode {
  const { dataType } = useNode(name);
  const { value, set } = useField(`${name}.rules`);
  const rules = itemsOf(value);
  const fitting = DATA_TYPES[dataType]?.rules ?? [];
  const type = fitting.find((each) => !rules.some((rule) => isObject(rule) && rule.type === each));
  return (
    <Button
      look="quiet"
      icon={Plus}
      disabled={!type}
      onClick={() => type && set([...rules, { type }])}
    >
      Rule
    </Button>
  );
}

/** All of a node that depends on its type. */
function Details({ name }: { name: string }): ReactNode {
  const { dataType, rules } = useNode(name);
  return (
    <>
      {itemsOf(rules).map((_, index) => (
        <RuleLine key={index} name={`${name}.rules[${index}]`} dataType={dataType} />
      ))}
      {dataType === "js" && (
        <CodeField
          name={`${name}.js`}
          label="Script"
          language="javascript"
          help="It gets the value as input, and returns true to accept it."
        />
      )}
      <FieldError name={name} />
      {dataType === "arr" && (
        <div className="schema-nested" role="group" aria-label="Items">
          <Schema name={`${name}.items`} label="Each item" none="Anything" />
        </div>
      )}
      {dataType === "object" && (
        <ItemList name={`${name}.properties`} noun="field" blank={{ key: "", dataType: "str" }}>
          {(path) => <Property name={path} />}
        </ItemList>
      )}
    </>
  );
}

function Property({ name }: { name: string }): ReactNode {
  const { set } = useForm();
  const { dataType, required } = useNode(name);
  function setRequired(isRequired: boolean): void {
    set(`${name}.required`, isRequired ? undefined : false);
    set(`${name}.default`, undefined);
  }
  return (
    <>
      <ItemLine name={name} noun="field">
        <TextField name={`${name}.key`} label="Field name" placeholder="name" isCode />
        <TypeChoice name={name} label="Type" />
        <SwitchField
          name={`${name}.required`}
          label="Required"
          checked={required !== false}
          onChange={setRequired}
        />
        <AddRule name={name} />
      </ItemLine>
      {required === false && (
        <div className="schema-inline">
          <TextField
            name={`${name}.default`}
            label="Default"
            placeholder="None"
            codec={dataType === "str" ? OPTIONAL_TEXT : ANY}
          />
        </div>
      )}
      <Details name={name} />
    </>
  );
}

interface SchemaProps extends Omit<TypeChoiceProps, "choices"> {
  /** The words for having no schema, where that is a choice. */
  none?: string;
  /** The types that its root may have, if not all. */
  types?: string[];
  /** Extra controls at the end of the first line. */
  children?: ReactNode;
}

/** Builds one of a route's schemas. */
export function Schema({ none, types, children, ...choice }: SchemaProps): ReactNode {
  const { dataType } = useNode(choice.name);
  const choices = { ...(none && { "": none }), ...titlesOf(DATA_TYPES, types) };
  return (
    <div className="schema">
      <div className="schema-inline">
        <TypeChoice {...choice} choices={choices} />
        {Boolean(DATA_TYPES[dataType]?.rules.length) && <AddRule name={choice.name} />}
        {children}
      </div>
      <Details name={choice.name} />
    </div>
  );
}
