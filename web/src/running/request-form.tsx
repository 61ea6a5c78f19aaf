import "../ui/field.css";
import "./request-form.css";

import { Copy, Send } from "lucide-react";
import { type ReactNode, useId, useState } from "react";

import { problemsOf } from "../api/client";
import type { Route } from "../api/types";
import { CodeEditor } from "../code/code-editor";
import { jsonErrorIn } from "../code/json-input";
import { Button } from "../ui/button";
import { Tabs } from "../ui/tabs";
import { isJsonType, isRange, sendableTypes } from "./content-types";
import { CurlDialog } from "./curl-dialog";
import { changeDraft, useDraft } from "./drafts";
import { PairList } from "./pair-list";
import {
  completeRequest,
  declaredQueryOf,
  isForm,
  isHeaderName,
  isParam,
  type RouteRequest,
  takesBody,
} from "./request";
import type { Running } from "./use-running";

interface PartProps {
  route: Route;
  request: RouteRequest;
}

interface ParameterProps {
  label: string;
  hint: string;
  value?: string;
  isRefused?: boolean;
  onChange: (value: string) => void;
}

/** A path or query parameter that the route declares. */
function Parameter({ label, hint, value = "", isRefused, onChange }: ParameterProps): ReactNode {
  const id = useId();
  return (
    <div className="request-pair">
      <label htmlFor={id} className="mono truncate" title={label}>
        {label}
      </label>
      <input
        id={id}
        className="input mono"
        placeholder={hint}
        spellCheck={false}
        autoComplete="off"
        aria-invalid={isRefused}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </div>
  );
}

function Parameters({
  route,
  request,
  refusedField,
}: PartProps & { refusedField?: string }): ReactNode {
  const { params, declared, query } = request;
  function pathParameter(segment: string): ReactNode {
    const name = segment.slice(1);
    return (
      <Parameter
        key={name}
        label={segment}
        hint="Value"
        value={params[name]}
        isRefused={!params[name] && refusedField === `params.${name}`}
        onChange={(value) => changeDraft(route.id, { params: { ...params, [name]: value } })}
      />
    );
  }
  return (
    <>
      {route.path.split("/").filter(isParam).map(pathParameter)}
      {declaredQueryOf(route).map(({ name, hint }) => (
        <Parameter
          key={name}
          label={`?${name}`}
          hint={hint}
          value={declared[name]}
          onChange={(value) => changeDraft(route.id, { declared: { ...declared, [name]: value } })}
        />
      ))}
      <PairList
        noun="Query parameter"
        pairs={query}
        onChange={(pairs) => changeDraft(route.id, { query: pairs })}
      />
    </>
  );
}

function Headers({ route, request }: PartProps): ReactNode {
  return (
    <PairList
      noun="Header"
      pairs={request.headers}
      validateName={(name) =>
        isHeaderName(name) ? undefined : "A header's name has only letters, digits and dashes."
      }
      onChange={(headers) => changeDraft(route.id, { headers })}
    />
  );
}

/** A choice among the route's types. Where it accepts a range of them, any can be typed. */
function ContentType({ route, request }: PartProps): ReactNode {
  const accepted = route.acceptedContentTypes;
  const typed = useDraft(route.id).contentType;
  const listId = useId();
  const options = sendableTypes(accepted).map((type) => <option key={type}>{type}</option>);
  const choose = (contentType: string): void => changeDraft(route.id, { contentType });

  if (accepted.some(isRange)) {
    return (
      <>
        <input
          className="input mono"
          aria-label="Content type"
          placeholder={request.contentType}
          spellCheck={false}
          autoComplete="off"
          list={listId}
          value={typed ?? request.contentType}
          onChange={({ target }) => choose(target.value)}
        />
        <datalist id={listId}>{options}</datalist>
      </>
    );
  }
  if (accepted.length === 1) return null;
  return (
    <select
      className="input"
      aria-label="Content type"
      value={request.contentType}
      onChange={({ target }) => choose(target.value)}
    >
      {options}
    </select>
  );
}

function Body({ route, request }: PartProps): ReactNode {
  const isJson = isJsonType(request.contentType);
  const fault = isJson && jsonErrorIn(request.text);
  return (
    <>
      <ContentType route={route} request={request} />
      {isForm(request) ? (
        <PairList
          noun="Field"
          pairs={request.fields}
          onChange={(fields) => changeDraft(route.id, { fields })}
        />
      ) : (
        <CodeEditor
          label="Request body"
          language={isJson ? "json" : "text"}
          minLines={5}
          placeholder="No body"
          value={request.text}
          onChange={(text) => changeDraft(route.id, { text })}
        />
      )}
      {fault && <p className="request-hint">{fault} It is sent as it is.</p>}
    </>
  );
}

type Tab = "Params" | "Headers" | "Body";

export function RequestForm({ route, running }: { route: Route; running: Running }): ReactNode {
  const request = completeRequest(route, useDraft(route.id));
  const tabs: Tab[] = takesBody(route) ? ["Params", "Headers", "Body"] : ["Params", "Headers"];
  const [chosen, setChosen] = useState<Tab>(
    route.path.split("/").some(isParam) ? "Params" : "Body",
  );
  const tab = tabs.includes(chosen) ? chosen : "Params";
  const [isCopying, setCopying] = useState(false);

  // A refusal brings the field that it is about into sight.
  const refusedField = problemsOf(running.refusal)[0]?.field;
  const [shownRefusal, setShownRefusal] = useState(running.refusal);
  if (running.refusal !== shownRefusal) {
    setShownRefusal(running.refusal);
    if (refusedField?.startsWith("params.")) setChosen("Params");
    if (refusedField === "headers") setChosen("Headers");
  }

  return (
    <>
      <form
        className="run-pane"
        aria-label="Request"
        onSubmit={(event) => {
          event.preventDefault();
          running.start();
        }}
      >
        <div className="run-pane-head">
          <Tabs label="Parts of the request" tabs={tabs} chosen={tab} onChoose={setChosen} />
          <Button
            look="quiet"
            icon={Copy}
            aria-label="Copy as curl"
            title="Copy as curl"
            onClick={() => setCopying(true)}
          >
            <span className="run-pane-word">curl</span>
          </Button>
          <Button type="submit" icon={Send}>
            Send
          </Button>
        </div>
        <div className="run-pane-body" role="tabpanel" aria-label={tab}>
          {tab === "Params" && (
            <Parameters route={route} request={request} refusedField={refusedField} />
          )}
          {tab === "Headers" && <Headers route={route} request={request} />}
          {tab === "Body" && <Body route={route} request={request} />}
        </div>
      </form>
      {isCopying && (
        <CurlDialog route={route} request={request} onClose={() => setCopying(false)} />
      )}
    </>
  );
}
