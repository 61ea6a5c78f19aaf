import { Plus } from "lucide-react";
import type { ReactNode } from "react";

import { useHasRole } from "../../api/me";
import { Button } from "../../ui/button";
import { useQueryValue } from "./use-query-value";

interface Creating {
  /** The button for the screen's header and its empty state. A viewer gets none. */
  button: ReactNode;
  firstButton: ReactNode;
  isOpen: boolean;
  close: () => void;
}

/** `?new=1` opens a screen's form for a new one, so that other screens can lead there. */
export function useCreating(noun: string): Creating {
  const [asked, ask] = useQueryValue("new");
  const mayCreate = useHasRole("creator");
  const open = (): void => ask("1");
  return {
    button: mayCreate && (
      <Button look="primary" icon={Plus} onClick={open}>
        New {noun}
      </Button>
    ),
    firstButton: mayCreate && <Button onClick={open}>Create the first</Button>,
    isOpen: mayCreate && asked !== "",
    close: () => ask(""),
  };
}
