import { create } from "zustand";
import { persist } from "zustand/middleware";

interface PanelLayout {
  isOpen: boolean;
  /** Of its body, in pixels. */
  height: number;
}

export const usePanelLayout = create<PanelLayout>()(
  persist((): PanelLayout => ({ isOpen: true, height: 232 }), { name: "easel.run-panel" }),
);
