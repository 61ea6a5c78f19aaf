import {
  CircleCheck,
  CircleHelp,
  Clock,
  Globe,
  Inbox,
  type LucideIcon,
  Power,
  Rocket,
  Wrench,
} from "lucide-react";

import type { Kind, Role, Trigger } from "../../api/types";
import { canvasPathOf, titleOf } from "../../model/naming";
import { type DoubtCount, RUNS_IN_DOUBT_PATH } from "../../runs/doubts/count";
import { type ListedItem, listPathOf } from "../item";
import { isAheadOfProduction } from "../release/state-badge";

export interface ProjectState {
  role: Role;
  pendingCount: number;
  doubtCount?: DoubtCount;
  items: (ListedItem & { kind: Kind })[];
  triggers: Trigger[];
  /** The ids of the drafts that have errors. */
  brokenIds: string[];
}

export interface Step {
  icon: LucideIcon;
  title: string;
  about: string;
  action: string;
  path: string;
}

type Suggester = (state: ProjectState) => Step | undefined | false;

const decide: Suggester = ({ role, pendingCount }) =>
  role === "admin" &&
  pendingCount > 0 && {
    icon: Inbox,
    title:
      pendingCount === 1 ? "A decision waits for you" : `${pendingCount} decisions wait for you`,
    about: "A run or an agent cannot go on until you approve or reject.",
    action: "Review",
    path: "/approvals",
  };

const settle: Suggester = ({ doubtCount }) =>
  doubtCount && {
    icon: CircleHelp,
    title: doubtCount.sentence,
    about: "Such a run cannot go on until you say whether its write took place.",
    action: "Settle",
    path: RUNS_IN_DOUBT_PATH,
  };

const begin: Suggester = ({ items }) =>
  items.length === 0 && {
    icon: Globe,
    title: "Create your first route",
    about:
      "Give it a path, draw what it does, and call it. Nothing goes live until you promote it.",
    action: "New route",
    path: "/routes?new=1",
  };

const fixErrors: Suggester = ({ items, brokenIds }) => {
  const item = items.find(({ id }) => brokenIds.includes(id));
  return (
    item && {
      icon: Wrench,
      title: `Finish ${titleOf(item)}`,
      about: "Its draft has errors, which are marked on their blocks.",
      action: "Open the canvas",
      path: canvasPathOf(item),
    }
  );
};

const promote: Suggester = ({ items }) => {
  const item = items.find(isAheadOfProduction);
  return (
    item && {
      icon: Rocket,
      title: `Try ${titleOf(item)}, then promote it`,
      about: item.prodVersionNumber
        ? `Production has v${item.prodVersionNumber}, and the draft has changed since.`
        : "It is a draft, which runs only in development.",
      action: "Open the canvas",
      path: canvasPathOf(item),
    }
  );
};

const switchOn: Suggester = ({ items }) => {
  const item = items.find(({ active }) => active === false);
  return (
    item && {
      icon: Power,
      title: `${titleOf(item)} is switched off`,
      about: "It is promoted, but production does not run it.",
      action: "Show its switch",
      path: `${listPathOf(item.kind)}?${new URLSearchParams({ search: item.name })}`,
    }
  );
};

const schedule: Suggester = ({ items, triggers }) => {
  const item = items.find(({ kind }) => kind === "workflow" || kind === "flow");
  return (
    triggers.length === 0 &&
    item && {
      icon: Clock,
      title: `Let ${titleOf(item)} start by itself`,
      about: "A trigger starts it on a schedule, or for each message in a queue.",
      action: "New trigger",
      path: "/triggers?new=1",
    }
  );
};

/** The most pressing thing that this person can do. */
export function nextStep(state: ProjectState): Step {
  const mayChange = state.role !== "viewer";
  const suggesters = mayChange
    ? [decide, settle, begin, fixErrors, promote, switchOn, schedule]
    : [];
  return (
    suggesters.map((suggest) => suggest(state)).find(Boolean) || {
      icon: CircleCheck,
      title: mayChange ? "Everything is live" : "See what has run",
      about: mayChange
        ? "Production runs the newest version of all that is here."
        : "Your token can read canvases, runs and logs.",
      action: "See the runs",
      path: "/runs",
    }
  );
}
