import { create } from "zustand";
import { persist } from "zustand/middleware";

export type Theme = "light" | "dark" | "system";

export const useTheme = create<{ theme: Theme }>()(
  persist((): { theme: Theme } => ({ theme: "system" }), { name: "easel.theme" }),
);

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function applyTheme(): void {
  const { theme } = useTheme.getState();
  const ofSystem = prefersDark.matches ? "dark" : "light";
  document.documentElement.dataset.theme = theme === "system" ? ofSystem : theme;
}

applyTheme();
useTheme.subscribe(applyTheme);
prefersDark.addEventListener("change", applyTheme);
