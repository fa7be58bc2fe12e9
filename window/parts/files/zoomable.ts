import type { FunctionComponent, VNode } from "preact";
import { onDemand } from "../../basics/on_demand.tsx";
import type { Picture } from "../../basics/overlays.ts";

export const Zoomable: FunctionComponent<{ picture: Picture; meanwhile: VNode }> = onDemand(async () =>
  (await import("./zoomable_view.tsx")).ZoomableView
);
