import { useQuery } from "@tanstack/react-query";
import { LogOut, type LucideIcon, Monitor, Moon, Smartphone, Sun } from "lucide-react";
import { type ReactNode, useState } from "react";

import { request } from "../api/client";
import { useMe } from "../api/me";
import { Copyable } from "../ui/copyable";
import { Dialog } from "../ui/dialog";
import { Menu, type MenuItem } from "../ui/menu";
import { Loaded } from "../ui/states";
import { signOut } from "./signing-in";
import { type Theme, useTheme } from "./theme";

const THEMES: { theme: Theme; label: string; icon: LucideIcon }[] = [
  { theme: "light", label: "Light", icon: Sun },
  { theme: "dark", label: "Dark", icon: Moon },
  { theme: "system", label: "Same as the system", icon: Monitor },
];

async function makeLink(): Promise<string> {
  const response = await request("/api/sign-in-links", { method: "POST" });
  return location.origin + ((await response.json()) as { path: string }).path;
}

function LinkDialog({ onClose }: { onClose: () => void }): ReactNode {
  // The link is made once each time the dialog opens, and not again when queries are invalidated.
  const link = useQuery({ queryKey: ["link"], queryFn: makeLink, staleTime: "static", gcTime: 0 });
  return (
    <Dialog title="Sign in elsewhere" onClose={onClose}>
      <p>This link works once. It signs another browser in with your token.</p>
      <Loaded query={link}>{(text) => <Copyable label="Copy the link" text={text} />}</Loaded>
    </Dialog>
  );
}

export function AccountMenu(): ReactNode {
  const { name, role } = useMe();
  const chosen = useTheme((state) => state.theme);
  const [showsLink, setShowsLink] = useState(false);
  const items: MenuItem[] = [
    ...THEMES.map(({ theme, ...look }) => ({
      ...look,
      isChosen: theme === chosen,
      onChoose: () => useTheme.setState({ theme }),
    })),
    {
      label: "Sign in elsewhere",
      icon: Smartphone,
      startsGroup: true,
      onChoose: () => setShowsLink(true),
    },
    { label: "Sign out", icon: LogOut, onChoose: signOut },
  ];

  return (
    <>
      <Menu
        label={`Account: ${name}, role: ${role}`}
        className="navigation-entry navigation-opener"
        items={items}
      >
        <span className="navigation-avatar" data-initial={[...name][0]} />
        <span className="navigation-words grow truncate">
          {name} <small className="muted">Role: {role}</small>
        </span>
      </Menu>
      {showsLink && <LinkDialog onClose={() => setShowsLink(false)} />}
    </>
  );
}
