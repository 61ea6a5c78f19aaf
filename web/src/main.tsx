import "./ui/theme.css";

import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";

import { invalidateOnEvents } from "./api/invalidation";
import { queryClient } from "./api/queries";
import { App } from "./shell/app";

invalidateOnEvents();

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>,
  );
}
