import "./chooser.css";

import { Search } from "lucide-react";
import {
  type CSSProperties,
  Fragment,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useId,
  useRef,
  useState,
} from "react";

import type { Position } from "../api/types";
import type { Choice, Option } from "./editor";
import { search } from "./search";

export const BLOCK_DRAG_TYPE = "application/x-easel-block";

const SIZE = { width: 360, height: 480 };
const MARGIN = 8;
const OPTIONS_SHOWN_MAX = 200;

function placeAt(at: Position | undefined): CSSProperties {
  const { clientWidth, clientHeight } = document.documentElement;
  const { x, y } = at ?? { x: (clientWidth - SIZE.width) / 2, y: clientHeight / 6 };
  return {
    left: Math.max(MARGIN, Math.min(x, clientWidth - SIZE.width - MARGIN)),
    top: Math.max(MARGIN, Math.min(y, clientHeight - SIZE.height - MARGIN)),
    width: Math.min(SIZE.width, clientWidth - 2 * MARGIN),
    maxHeight: Math.min(SIZE.height, clientHeight - 2 * MARGIN),
  };
}

function OptionContent({ option }: { option: Option }): ReactNode {
  const { icon: Icon, title, detail, hint } = option;
  return (
    <>
      {Icon && <Icon />}
      <span className="grow">
        <span className="chooser-name truncate">{title}</span>{" "}
        {detail && (
          <span className="chooser-detail truncate" title={detail}>
            {detail}
          </span>
        )}
      </span>
      {hint && <code className="muted">{hint}</code>}
    </>
  );
}

/** A list to search in. It is not modal, so that a block can be dragged out of it. */
export function Chooser({ choice, onClose }: { choice: Choice; onClose: () => void }): ReactNode {
  const id = useId();
  const panel = useRef<HTMLDivElement>(null);
  const [opener] = useState(document.activeElement);
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  const matches = search(choice.options, query);
  const options = matches.slice(0, OPTIONS_SHOWN_MAX);

  useEffect(() => {
    function closeIfOutside({ target }: PointerEvent): void {
      if (target instanceof Node && !panel.current?.contains(target)) onClose();
    }
    document.addEventListener("pointerdown", closeIfOutside, true);
    return () => document.removeEventListener("pointerdown", closeIfOutside, true);
  }, [onClose]);

  function finish(option?: Option): void {
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    onClose();
    option?.choose();
  }

  function activate(index: number): void {
    setActive(index);
    document.getElementById(`${id}-${index}`)?.scrollIntoView({ block: "nearest" });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const act = {
      ArrowDown: () => activate((active + 1) % options.length || 0),
      ArrowUp: () => activate((active + options.length - 1) % options.length || 0),
      Enter: () => options[active] && finish(options[active]),
      Escape: () => finish(),
      Tab: () => finish(),
    }[event.key];
    if (!act || event.nativeEvent.isComposing) return;
    event.preventDefault();
    act();
  }

  return (
    <div
      ref={panel}
      className="chooser"
      role="dialog"
      aria-labelledby={`${id}-title`}
      tabIndex={-1}
      style={placeAt(choice.at)}
      onKeyDown={onKeyDown}
    >
      <h2 id={`${id}-title`} className="truncate">
        {choice.title}
      </h2>
      <div className="chooser-search">
        <Search />
        <input
          autoFocus
          role="combobox"
          aria-label={choice.placeholder}
          aria-expanded={options.length > 0}
          aria-controls={`${id}-list`}
          aria-activedescendant={options[active] && `${id}-${active}`}
          placeholder={choice.placeholder}
          spellCheck={false}
          value={query}
          onChange={(event) => {
            setQuery(event.target.value);
            activate(0);
          }}
        />
      </div>
      <div
        id={`${id}-list`}
        className="chooser-list"
        role="listbox"
        aria-label={choice.title}
        hidden={options.length === 0}
      >
        {options.map((option, index) => (
          <Fragment key={option.id}>
            {option.group !== options[index - 1]?.group && (
              <div className="chooser-group" aria-hidden>
                {option.group}
              </div>
            )}
            <div
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === active}
              draggable={option.blockType !== undefined}
              onDragStart={(event) =>
                event.dataTransfer.setData(BLOCK_DRAG_TYPE, option.blockType ?? "")
              }
              onPointerMove={() => setActive(index)}
              onClick={() => finish(option)}
            >
              <OptionContent option={option} />
            </div>
          </Fragment>
        ))}
      </div>
      {options.length === 0 && (
        <p role="status">{query ? "Nothing matches." : "There is nothing to choose from."}</p>
      )}
      {matches.length > options.length && <p>Type to search all {matches.length}.</p>}
    </div>
  );
}
