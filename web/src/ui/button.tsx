import "./button.css";

import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

interface ButtonProps extends ComponentProps<"button"> {
  look?: "plain" | "primary" | "danger" | "quiet";
  icon?: LucideIcon;
}

export function Button({ look = "plain", icon: Icon, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button button-${look}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<"button"> {
  label: string;
  icon: LucideIcon;
}

export function IconButton({ label, icon: Icon, ...rest }: IconButtonProps): ReactNode {
  return (
    <button
      type="button"
      className="button button-quiet button-icon"
      aria-label={label}
      title={label}
      {...rest}
    >
      <Icon />
    </button>
  );
}
