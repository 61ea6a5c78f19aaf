const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** A key press as the canvas's table of commands spells it. */
export function keysOf({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): string {
  const name = key === " " ? "Space" : key.replace(/^Arrow.*/, "Arrows");
  // Shift is part of typing a sign such as "?", and is not named then.
  const isSign = /^[^a-z]$/i.test(name);
  const parts = [
    (ctrlKey || metaKey) && "Mod",
    altKey && "Alt",
    shiftKey && !isSign && "Shift",
    name.length === 1 ? name.toUpperCase() : name,
  ];
  return parts.filter(Boolean).join("+");
}

/** The first of a command's shortcuts, as this keyboard has it. */
export function keysText(keys: string[] | undefined): string | undefined {
  return keys?.[0]?.replace("Mod+", IS_APPLE ? "⌘" : "Ctrl+").replace("Escape", "Esc");
}
