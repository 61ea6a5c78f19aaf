import { type ReactNode, useState } from "react";

import { useTool } from "../api/queries";
import type { Route } from "../api/types";
import { Copyable } from "../ui/copyable";
import { Dialog } from "../ui/dialog";
import { Loaded, Notice } from "../ui/states";
import { Tabs } from "../ui/tabs";
import { curlCommand, type Destination, TOKEN_VARIABLE } from "./curl";
import type { RouteRequest, RouteShape } from "./request";

interface CommandProps {
  route: Route;
  request: RouteRequest;
}

function DevelopmentCommand({ route, request }: CommandProps): ReactNode {
  const projects = useTool("list_projects").data?.items ?? [];
  const destination = {
    baseUrl: `${location.origin}/_/dev`,
    headers: projects.length > 1 ? [{ name: "x-easel-project", value: route.projectId }] : [],
    needsToken: true,
  };
  return (
    <>
      <Copyable label="Copy the command" text={curlCommand(route, request, destination)} />
      <p className="muted">
        This calls the draft. First set <code>{TOKEN_VARIABLE}</code> in your shell to a creator's
        or an admin's token.
      </p>
    </>
  );
}

function productionAt(routesUrl: string, subdomain: string | undefined): Destination {
  const headers = subdomain ? [{ name: "Host", value: `${subdomain}.localhost` }] : [];
  return { baseUrl: routesUrl, headers, needsToken: false };
}

/** The live version may have another method or path than the draft. */
function useLiveShape({ id, prodVersionNumber }: Route): RouteShape | undefined {
  const item = { kind: "route", id };
  const versions = useTool("list_versions", item, { enabled: prodVersionNumber !== null }).data
    ?.versions;
  const versionId = versions?.find(({ isProd }) => isProd)?.versionId;
  // The settings of a version are those of its kind, which the declaration cannot say.
  return useTool(
    "get_version",
    { ...item, versionId, compact: true },
    { enabled: versionId !== undefined },
  ).data?.settings as RouteShape | undefined;
}

function ProductionCommand({ route, request }: CommandProps): ReactNode {
  const instance = useTool("get_instance_info");
  const project = useTool("get_project", { projectId: route.projectId });
  const shape = useLiveShape(route) ?? route;
  const isPromoted = route.prodVersionNumber !== null;
  return (
    <>
      <Loaded query={instance}>
        {({ routesUrl }) => (
          <Copyable
            label="Copy the command"
            text={curlCommand(shape, request, productionAt(routesUrl, project.data?.subdomain))}
          />
        )}
      </Loaded>
      {isPromoted && route.active ? (
        <p className="muted">This calls v{route.prodVersionNumber}, which needs no token.</p>
      ) : (
        <Notice tone="warn">
          Production does not serve this route yet: it is{" "}
          {isPromoted ? "switched off there" : "not promoted"}.
        </Notice>
      )}
    </>
  );
}

export function CurlDialog(props: CommandProps & { onClose: () => void }): ReactNode {
  const { route, request, onClose } = props;
  const [tab, setTab] = useState<"Development" | "Production">("Development");
  const Command = tab === "Development" ? DevelopmentCommand : ProductionCommand;
  return (
    <Dialog title="Copy as curl" isWide onClose={onClose}>
      <Tabs
        label="Environment"
        tabs={["Development", "Production"]}
        chosen={tab}
        onChoose={setTab}
      />
      <Command route={route} request={request} />
    </Dialog>
  );
}
