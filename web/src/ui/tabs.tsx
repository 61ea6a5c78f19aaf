import "./tabs.css";

import type { KeyboardEvent, ReactNode } from "react";

interface TabsProps<Tab extends string> {
  label: string;
  tabs: readonly Tab[];
  chosen: Tab;
  onChoose: (tab: Tab) => void;
}

function moveByArrows(event: KeyboardEvent<HTMLElement>): void {
  const { previousElementSibling, nextElementSibling } = event.currentTarget;
  const tab = { ArrowLeft: previousElementSibling, ArrowRight: nextElementSibling }[event.key];
  if (!(tab instanceof HTMLElement)) return;
  tab.focus();
  tab.click();
}

export function Tabs<Tab extends string>(props: TabsProps<Tab>): ReactNode {
  const { label, tabs, chosen, onChoose } = props;
  return (
    <div className="tabs" role="tablist" aria-label={label}>
      {tabs.map((tab) => (
        <button
          key={tab}
          type="button"
          role="tab"
          aria-selected={tab === chosen}
          tabIndex={tab === chosen ? 0 : -1}
          onClick={() => onChoose(tab)}
          onKeyDown={moveByArrows}
        >
          {tab}
        </button>
      ))}
    </div>
  );
}
