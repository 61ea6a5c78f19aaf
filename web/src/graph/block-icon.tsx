import { Box } from "lucide-react";
import type { ReactNode } from "react";

export function BlockIcon({ type }: { type: string }): ReactNode {
  return <Box data-type={type} />;
}
