import type { ReactNode } from "react";

import { useTool } from "../../api/queries";
import { titlesById } from "../../project/form/choices";
import { ChoiceField, type FieldProps } from "../../project/form/fields";

/** Picks among the custom blocks that are made for tests. */
export function TestBlockField(props: FieldProps): ReactNode {
  const blocks = useTool("list_custom_blocks").data ?? [];
  const fitting = blocks.filter(({ usage }) => usage === "test");
  return <ChoiceField {...props} choices={{ "": "None", ...titlesById(fitting) }} />;
}
