import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import type { Suite, Target } from "../api/types";
import { toast } from "../ui/toast";
import { type Coverage, coverageOf } from "./coverage";
import { runSuites } from "./run-suites";

export interface Testing {
  target: Target;
  /** What is drawn on the canvas. */
  coverage?: Coverage;
  show: (coverage: Coverage | undefined) => void;
  isBusy: boolean;
  /** Without a suite, it runs all. */
  run: (suite?: Suite) => void;
}

/** Tests a canvas. `prepare` saves what is on screen, and is false if that cannot run. */
export function useTesting(target: Target, prepare: () => Promise<boolean>): Testing {
  const [coverage, show] = useState<Coverage>();
  const running = useMutation({
    mutationFn: async (suite: Suite | undefined) => {
      if (!(await prepare())) return;
      show(undefined);
      show(coverageOf(suite?.name ?? "all suites", await runSuites(target, suite)));
    },
    onError: (error) => toast(error),
  });
  return {
    target,
    coverage,
    show,
    isBusy: running.isPending,
    run: (suite) => running.isPending || running.mutate(suite),
  };
}
