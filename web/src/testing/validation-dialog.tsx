import type { ReactNode } from "react";

import { useTool } from "../api/queries";
import type { Results } from "../api/results";
import type { Suite } from "../api/types";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Loaded, Loading, Notice } from "../ui/states";

function Findings({ source, problems, message }: Results["validate_test_suite"]): ReactNode {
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
  const query = useTool("validate_test_suite", { testSuiteId: suite.id });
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
