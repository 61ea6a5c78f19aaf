import { type ReactNode, useState } from "react";

import type { Variant } from "../../api/integrations";
import { Dialog } from "../../ui/dialog";
import { CLUSTER_VARIANTS, GROUP_TITLES, VARIANTS } from "./integration";
import { IntegrationDialog } from "./integration-dialog";

interface NewIntegrationDialogProps {
  isCluster: boolean;
  onClose: () => void;
}

/** Asks for the variant first, since that decides the form and cannot be changed. */
export function NewIntegrationDialog({ isCluster, onClose }: NewIntegrationDialogProps): ReactNode {
  const [chosen, choose] = useState<Variant | null>(null);
  if (chosen) return <IntegrationDialog {...chosen} onClose={onClose} />;
  const offered = isCluster ? CLUSTER_VARIANTS : VARIANTS;
  return (
    <Dialog title="New integration" onClose={onClose}>
      {Object.entries(GROUP_TITLES).map(([shown, title]) => (
        <div key={shown} className="variants" role="group" aria-label={title}>
          <h3>{title}</h3>
          {offered
            .filter(({ group }) => group === shown)
            .map(({ group, variant, about }) => (
              <button key={variant} type="button" onClick={() => choose({ group, variant })}>
                {variant}
                <small className="muted">{about}</small>
              </button>
            ))}
        </div>
      ))}
    </Dialog>
  );
}
