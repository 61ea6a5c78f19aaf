import { Compass, Lock } from "lucide-react";
import { type ReactNode, useEffect, useMemo } from "react";
import { Link, Route, Switch } from "wouter";

import { useHasRole } from "../api/me";
import type { Target } from "../api/types";
import { CanvasScreen } from "../canvas/canvas-screen";
import { isKind, useItem } from "../project/item";
import { chooseProject } from "../project/projects/projects";
import { RouteTrafficScreen } from "../project/traffic/route-traffic-screen";
import { RunScreen } from "../runs/run-screen";
import { Page } from "../ui/page";
import { Empty } from "../ui/states";
import { type Section, SECTIONS } from "./sections";

function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <Empty icon={Compass} title="There is nothing at this address">
        <p>The link may be mistyped or incomplete.</p>
        <Link href="/" className="button">
          Go home
        </Link>
      </Empty>
    </Page>
  );
}

function SectionScreen({ section }: { section: Section }): ReactNode {
  if (useHasRole(section.role)) return section.screen;
  return (
    <Page title={section.title}>
      <Empty icon={Lock} title={`This needs the ${section.role} role`}>
        <p>Ask an admin for a token that has it.</p>
      </Empty>
    </Page>
  );
}

/** A link may lead to an item of another project, which then becomes the open one. */
function useProjectOf(target: Target): void {
  const projectId = useItem(target).data?.projectId;
  useEffect(() => {
    if (projectId) chooseProject(projectId);
  }, [projectId]);
}

function CanvasInItsProject({ kind, id }: Target): ReactNode {
  const target = useMemo(() => ({ kind, id }), [kind, id]);
  useProjectOf(target);
  return <CanvasScreen target={target} />;
}

function TrafficInItsProject({ id }: { id: string }): ReactNode {
  useProjectOf({ kind: "route", id });
  return <RouteTrafficScreen id={id} />;
}

export function Screens(): ReactNode {
  return (
    <Switch>
      {SECTIONS.map((section) => (
        <Route key={section.path} path={section.path}>
          <SectionScreen section={section} />
        </Route>
      ))}
      <Route path="/runs/:id">{({ id }) => <RunScreen id={id} />}</Route>
      <Route path="/traffic/:id">{({ id }) => <TrafficInItsProject id={id} />}</Route>
      <Route path="/canvas/:kind/:id">
        {({ kind, id }) =>
          isKind(kind) ? <CanvasInItsProject kind={kind} id={id} /> : <NotFound />
        }
      </Route>
      <Route>
        <NotFound />
      </Route>
    </Switch>
  );
}
