import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { RouterProvider } from "react-router/dom";
import { meQuery, queryClient } from "./cache";
import { router } from "./routes";
import "./style/base.css";
import "./style/components.css";
import "./style/forms.css";
import "./style/layout.css";

// Asked for while the page's code loads.
void queryClient.prefetchQuery(meQuery);

createRoot(document.getElementById("root")!).render(
  <QueryClientProvider client={queryClient}>
    <RouterProvider router={router} />
  </QueryClientProvider>,
);
