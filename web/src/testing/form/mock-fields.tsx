import type { ReactNode } from "react";

import { membersOf } from "../../api/json";
import { ChoiceField, Group, NumberField, TextField } from "../../project/form/fields";
import { useField } from "../../project/form/form";
import { ItemLine, ItemList } from "../../project/form/item-list";
import { ANY } from "../../project/form/text-codecs";
import { pick } from "../../project/form/values";
import { Pairs } from "./pairs";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
const METHOD_CHOICES = { "": "Any", ...Object.fromEntries(METHODS.map((each) => [each, each])) };
const OUTCOMES = { reply: "Replies", error: "Cannot be reached" };

function Mock({ name }: { name: string }): ReactNode {
  const { value, set } = useField(name);
  const mock = membersOf(value);
  const fails = "error" in mock;
  function chooseOutcome(outcome: string): void {
    const kept = pick(mock, ["url", "method"]);
    set(outcome === "error" ? { ...kept, error: "Connection refused" } : kept);
  }
  return (
    <>
      <ItemLine name={name} noun="mock">
        <TextField
          name={`${name}.url`}
          label="URL"
          placeholder="https://api.example.com/*"
          isCode
        />
      </ItemLine>
      <div className="form-columns">
        <ChoiceField name={`${name}.method`} label="Method" choices={METHOD_CHOICES} />
        <ChoiceField
          name={`${name}.outcome`}
          label="The server"
          choices={OUTCOMES}
          chosen={fails ? "error" : "reply"}
          onChoose={chooseOutcome}
        />
        {fails ? (
          <TextField name={`${name}.error`} label="Error" />
        ) : (
          <NumberField name={`${name}.status`} label="Status" placeholder="200" />
        )}
      </div>
      {!fails && (
        <>
          <TextField
            name={`${name}.body`}
            label="Body, as JSON or text"
            codec={ANY}
            rows={2}
            isCode
          />
          <Pairs name={`${name}.headers`} noun="reply header" />
        </>
      )}
    </>
  );
}

export function MockFields(): ReactNode {
  return (
    <Group
      title="Replies to outside calls"
      about="They answer blocks and fetch alike. In a URL, * is any text. Mocks of one URL answer in turn."
    >
      <ItemList name="httpMocks" noun="mock" blank={{ url: "" }}>
        {(path) => <Mock name={path} />}
      </ItemList>
    </Group>
  );
}
