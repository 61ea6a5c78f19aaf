import type { ReactNode } from "react";

import { useTool } from "../api/queries";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Loaded, Loading, Notice } from "../ui/states";
import type { Suite } from "./suite";

interface Validation {
  source: "last_run" | "none";
  problems: string[];
  message: string;
}

function Findings({ source, problems, message }: Validation): ReactNode {
  return (
    <>
      <p>
        {source === "none"
          ? "Run the suite once. Its assertions' paths and types are checked against what came."
          : message}
      </p>
      {problems.map((problem) => (
        <Notice key={problem} tone="warn">
          {problem}
        </Notice>
      ))}
    </>
  );
}

export function ValidationDialog(props: { suite: Suite; onClose: () => void }): ReactNode {
  const { suite, onClose } = props;
  const query = useTool<Validation>("validate_test_suite", { testSuiteId: suite.id });
  return (
    <Dialog title={`Validate ${suite.name}`} onClose={onClose}>
      {query.isFetchedAfterMount ? (
        <Loaded query={query}>{(validation) => <Findings {...validation} />}</Loaded>
      ) : (
        <Loading />
      )}
      <div className="dialog-actions">
        <Button onClick={onClose}>Done</Button>
      </div>
    </Dialog>
  );
}
