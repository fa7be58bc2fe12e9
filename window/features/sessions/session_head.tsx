import { SquareTerminal } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import type { SessionSummary } from "../../../core/sessions/wire.ts";
import { Button } from "../../basics/parts.tsx";
import { Head, SessionAbout } from "../../parts/pane/head.tsx";
import { call } from "../../state/connection/api.ts";

interface Props {
  session: SessionSummary;
  title: string;
  agent?: string;
  isLive: boolean;
  children?: ComponentChildren;
}

export function SessionHead({ session, title, agent, isLive, children }: Props): VNode {
  return (
    <Head title={title} about={<SessionAbout session={session} agent={agent} isLive={isLive} />}>
      {children}
      {isLive && session.has_pane && (
        <Button
          icon={SquareTerminal}
          label="Go to its pane"
          run={() => call("POST /sessions/:id/jump", { id: session.id })}
        />
      )}
    </Head>
  );
}
