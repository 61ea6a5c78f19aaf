import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";

import { IconButton } from "./button";
import { toast } from "./toast";

const TICK_SHOWN_MS = 1500;

/** `label` says what it copies, as in "Copy the token". */
export function CopyButton({ label, text }: { label: string; text: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(setCopied, TICK_SHOWN_MS, false);
    } catch {
      toast(new Error("The browser does not let this page copy. Select the text and copy it."));
    }
  }

  return <IconButton label={label} icon={isCopied ? Check : Copy} onClick={() => void copy()} />;
}
