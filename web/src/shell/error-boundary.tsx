import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";

import { Button } from "../ui/button";
import { Empty } from "../ui/states";

/** Keeps a fault in one screen from blanking the whole editor. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error: Error | null }> {
  override state: { error: Error | null } = { error: null };

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Empty icon={CircleAlert} title="This screen ran into a fault">
        <p role="alert">{this.state.error.message}</p>
        <Button onClick={() => location.reload()}>Reload</Button>
      </Empty>
    );
  }
}
