import "./button.css";

import type { LucideIcon } from "lucide-react";
import type { ComponentProps, MouseEvent, ReactNode } from "react";

interface BaseProps extends ComponentProps<"button"> {
  /** Each of several quick clicks counts, as for Undo or Zoom in. */
  isRepeatable?: boolean;
}

/**
 * Ignores the second click of a double click. The browser counts clicks by place and time, so this
 * also holds for a button that the first click has brought under the pointer.
 */
function BaseButton({ isRepeatable, onClick, ...rest }: BaseProps): ReactNode {
  function click(event: MouseEvent<HTMLButtonElement>): void {
    if (event.detail > 1 && !isRepeatable) event.preventDefault();
    else onClick?.(event);
  }
  return <button type="button" onClick={click} {...rest} />;
}

interface ButtonProps extends BaseProps {
  look?: "plain" | "primary" | "danger" | "quiet";
  icon?: LucideIcon;
}

export function Button({ look = "plain", icon: Icon, children, ...rest }: ButtonProps): ReactNode {
  return (
    <BaseButton className={`button button-${look}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </BaseButton>
  );
}

interface IconButtonProps extends BaseProps {
  label: string;
  icon: LucideIcon;
}

export function IconButton({ label, icon: Icon, ...rest }: IconButtonProps): ReactNode {
  return (
    <BaseButton
      className="button button-quiet button-icon"
      aria-label={label}
      title={label}
      {...rest}
    >
      <Icon />
    </BaseButton>
  );
}
