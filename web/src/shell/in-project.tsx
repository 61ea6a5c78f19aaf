import { Fragment, type ReactNode, useEffect } from "react";

import { useMe, useSeesProject, useWhoami } from "../api/me";
import { useSession } from "../api/session";
import type { ItemRef } from "../api/types";
import { useItem } from "../project/item";
import { chooseProject, useProjects } from "../project/projects/projects";
import { QueryFallback, Loaded, Loading } from "../ui/states";

/** Chooses a project that is not hidden, where the token sees one. */
function ChooseFirstProject(): ReactNode {
  const { acl } = useMe();
  const projects = useProjects();
  const listed = projects.data?.items;
  const firstId = listed && (listed.find((project) => !project.hidden)?.id ?? acl[0]?.projectId);
  useEffect(() => {
    if (firstId) chooseProject(firstId);
  }, [firstId]);
  return <Loaded query={projects}>{() => <Loading />}</Loaded>;
}

/**
 * Renders its children only in a project that the token may see, and remounts them when it changes.
 */
export function InProject({ children }: { children: ReactNode }): ReactNode {
  const projectId = useSession((session) => session.projectId);
  if (!useSeesProject(projectId)) return <ChooseFirstProject />;
  return <Fragment key={projectId}>{children}</Fragment>;
}

function SwitchProject({ projectId }: { projectId: string }): ReactNode {
  // The project may be newer than the cached whoami, which mounting this query fetches again.
  const whoami = useWhoami();
  const isSeen = useSeesProject(projectId);
  useEffect(() => {
    if (isSeen) chooseProject(projectId);
  }, [isSeen, projectId]);
  return <QueryFallback query={whoami} />;
}

interface InProjectOfProps {
  item: ItemRef;
  children: ReactNode;
}

/** A link may lead to an item of another project, which is opened before the children show. */
export function InProjectOf({ item, children }: InProjectOfProps): ReactNode {
  const openId = useSession((session) => session.projectId);
  const { data, isFetched } = useItem(item);
  if (!isFetched) return <Loading />;
  if (data && data.projectId !== openId) return <SwitchProject projectId={data.projectId} />;
  // If the item cannot be read, its screen says why.
  return children;
}
