import { ArrowLeft } from "lucide-preact";
import type { VNode } from "preact";
import { Button } from "../ui/parts.tsx";
import { open } from "./navigation.ts";

export function BackButton(): VNode {
  return (
    <span class="back">
      <Button look="icon" icon={ArrowLeft} label="Back to the list" run={() => open(null)} />
    </span>
  );
}
