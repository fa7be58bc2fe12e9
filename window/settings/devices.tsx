import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { messageOf } from "../../core/errors.ts";
import type { DeviceList } from "../../core/machines/wire.ts";
import { get, post } from "../connection/api.ts";
import { Button, Failure, Time } from "../ui/parts.tsx";

export function Devices(): VNode {
  const list = useSignal<DeviceList | null>(null);
  const failure = useSignal<string | null>(null);
  async function show(asking: Promise<DeviceList>): Promise<void> {
    try {
      [list.value, failure.value] = [await asking, null];
    } catch (error) {
      failure.value = messageOf(error);
    }
  }
  useEffect(() => void show(get("devices")), []);
  return (
    <section class="devices" aria-label="Devices">
      <h3>Devices</h3>
      {list.value?.devices.map(({ id, name, origin, last_seen }) => (
        <div class="line" key={id}>
          <span class="words">
            <bdi class="label">{name}</bdi>
            <span class="description">
              {origin}, last seen <Time at={last_seen} clock />
            </span>
          </span>
          <Button label="Revoke" run={() => show(post(`devices/${id}/revoke`))} />
        </div>
      ))}
      {list.value?.devices.length === 0 && (
        <p class="description">
          None is paired. <code>inbox pair</code> pairs a phone.
        </p>
      )}
      {failure.value && <Failure text={failure.value} />}
    </section>
  );
}
