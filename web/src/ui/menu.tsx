import "./menu.css";

import { Check, Ellipsis, type LucideIcon } from "lucide-react";
import {
  type CSSProperties,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useRef,
  useState,
} from "react";

const GAP = 4;
const MARGIN = 8;

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  /** Its shortcut. */
  hint?: string;
  /** If this is defined, the item is a radio button. */
  isChosen?: boolean;
  isDangerous?: boolean;
  /** Has a line above it. */
  startsGroup?: boolean;
  onChoose: () => void;
}

interface MenuProps {
  label: string;
  items: MenuItem[];
  /** The button's class and content. By default it shows three dots. */
  className?: string;
  children?: ReactNode;
}

/** Opens towards the middle of the window, where there is most room. */
export function placeBeside({ top, right, bottom, left }: DOMRect): CSSProperties {
  const { clientWidth, clientHeight } = document.documentElement;
  const across = left < clientWidth / 2 ? { left } : { right: clientWidth - right };
  return top < clientHeight / 2
    ? { ...across, top: bottom + GAP, maxHeight: clientHeight - bottom - GAP - MARGIN }
    : { ...across, bottom: clientHeight - top + GAP, maxHeight: top - GAP - MARGIN };
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const items = [...event.currentTarget.querySelectorAll("button")];
  const at = items.findIndex((item) => item === event.target);
  const next = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  items.at(next)?.focus();
}

interface MenuListProps {
  label: string;
  items: MenuItem[];
  place: CSSProperties;
  onClose: () => void;
}

/** An open menu. */
export function MenuList({ label, items, place, onClose }: MenuListProps): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => list.current?.querySelector("button")?.focus(), []);

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    event.stopPropagation();
    if (event.key !== "Escape" && event.key !== "Tab") return moveFocus(event);
    event.preventDefault();
    onClose();
  }

  return (
    <>
      <div className="menu-backdrop" onClick={onClose} />
      <div
        ref={list}
        className="menu"
        role="menu"
        aria-label={label}
        style={place}
        onKeyDown={onKeyDown}
      >
        {items.map(({ icon: Icon, ...item }) => (
          <button
            key={item.label}
            type="button"
            role={item.isChosen === undefined ? "menuitem" : "menuitemradio"}
            aria-checked={item.isChosen}
            data-dangerous={item.isDangerous}
            data-starts-group={item.startsGroup}
            onClick={() => {
              onClose();
              item.onChoose();
            }}
          >
            {Icon && <Icon />}
            <span className="grow truncate">{item.label}</span>
            {item.hint && (
              <kbd className="muted" aria-hidden>
                {item.hint}
              </kbd>
            )}
            {item.isChosen && <Check />}
          </button>
        ))}
      </div>
    </>
  );
}

/** A button that opens a list of commands. */
export function Menu({ label, items, className, children }: MenuProps): ReactNode {
  const opener = useRef<HTMLButtonElement>(null);
  const [place, setPlace] = useState<CSSProperties | null>(null);

  function close(): void {
    opener.current?.focus();
    setPlace(null);
  }

  return (
    <>
      <button
        ref={opener}
        type="button"
        className={className ?? "button button-quiet button-icon"}
        aria-label={label}
        title={label}
        aria-haspopup="menu"
        aria-expanded={place !== null}
        onClick={(event) => setPlace(placeBeside(event.currentTarget.getBoundingClientRect()))}
      >
        {children ?? <Ellipsis />}
      </button>
      {place && <MenuList label={label} items={items} place={place} onClose={close} />}
    </>
  );
}
