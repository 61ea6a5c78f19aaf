import { Fragment, type ReactNode, useEffect } from "react";

import { useTool } from "../api/queries";
import { useSession } from "../api/session";
import { chooseProject, useProjects } from "../project/projects/projects";
import { Loaded, Loading } from "../ui/states";

interface Access {
  acl: { projectId: string }[];
}

/** Chooses a project that is not hidden, where the token sees one. */
function ChooseFirstProject({ acl }: Access): ReactNode {
  const projects = useProjects();
  const listed = projects.data?.items;
  const firstId = listed && (listed.find((project) => !project.hidden)?.id ?? acl[0]?.projectId);
  useEffect(() => {
    if (firstId) chooseProject(firstId);
  }, [firstId]);
  return <Loaded query={projects}>{() => <Loading />}</Loaded>;
}

/** Shows its children only in a project that the token sees, and anew in each project. */
export function InProject({ children }: { children: ReactNode }): ReactNode {
  const projectId = useSession((session) => session.projectId);
  return (
    <Loaded query={useTool<Access>("whoami")}>
      {({ acl }) =>
        acl.some((entry) => entry.projectId === projectId) ? (
          <Fragment key={projectId}>{children}</Fragment>
        ) : (
          <ChooseFirstProject acl={acl} />
        )
      }
    </Loaded>
  );
}
