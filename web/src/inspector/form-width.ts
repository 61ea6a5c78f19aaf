import { create } from "zustand";
import { persist } from "zustand/middleware";

export const FORM_WIDTHS = { usual: 384, min: 320, max: 800 };

/** Of the form, in pixels. The values beside it add their own. */
export const useFormWidth = create<{ width: number }>()(
  persist(() => ({ width: FORM_WIDTHS.usual }), { name: "easel.inspector" }),
);
