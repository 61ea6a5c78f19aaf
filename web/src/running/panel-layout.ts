import { create } from "zustand";
import { persist } from "zustand/middleware";

export const PANEL_HEIGHTS = { usual: 232, min: 120, max: 720 };

interface PanelLayout {
  isOpen: boolean;
  showsTests: boolean;
  /** The height of the panel's body, in pixels. */
  height: number;
}

export const usePanelLayout = create<PanelLayout>()(
  persist((): PanelLayout => ({ isOpen: true, showsTests: false, height: PANEL_HEIGHTS.usual }), {
    name: "easel.run-panel",
  }),
);
