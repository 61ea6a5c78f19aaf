import { create } from "zustand";
import { persist } from "zustand/middleware";

export const FORM_WIDTHS = { usual: 384, min: 320, max: 800 };

/** The form's width in pixels, without the data panel beside it. */
export const useFormWidth = create<{ width: number }>()(
  persist(() => ({ width: FORM_WIDTHS.usual }), { name: "easel.inspector" }),
);
