import { type Signal, signal } from "@preact/signals";
import type { FunctionComponent, VNode } from "preact";
import { Failure } from "./parts.tsx";

/** A view whose code is fetched when it is first shown. Its `meanwhile` shows until then. */
export function onDemand<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
): FunctionComponent<Props & { meanwhile: VNode }> {
  const loaded: Signal<FunctionComponent<Props> | "failed" | null> = signal(null);
  let loading: Promise<unknown> | undefined;
  return (props) => {
    loading ??= load().then((view) => loaded.value = view, () => loaded.value = "failed");
    const View = loaded.value;
    if (typeof View === "function") return <View {...props} />;
    // A browser does not ask again for a module that failed.
    const text = "Part of the window could not be loaded. The Inbox has stopped, or was upgraded.";
    return <>{View && <Failure text={text} retry={() => location.reload()} />}{props.meanwhile}</>;
  };
}
