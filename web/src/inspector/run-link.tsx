import type { ReactNode } from "react";
import { Link } from "wouter";

/** It shows the end of the id, because ids start with a timestamp and so begin alike. */
export function RunLink({ id, name = "Run" }: { id: string; name?: string }): ReactNode {
  return (
    <Link href={`/runs/${id}`}>
      {name} {id.slice(-8)}
    </Link>
  );
}
