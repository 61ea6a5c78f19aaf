import "./connection-bar.css";

import { WifiOff } from "lucide-react";
import type { ReactNode } from "react";

import { useConnection } from "../api/events";

export function ConnectionBar(): ReactNode {
  const isLost = useConnection((connection) => connection.isLost);
  if (!isLost) return null;
  return (
    <div className="connection-bar tone-warn" role="alert">
      <WifiOff />
      Connection lost. Reconnecting…
    </div>
  );
}
