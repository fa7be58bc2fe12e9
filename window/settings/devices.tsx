import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { messageOf } from "../../core/errors.ts";
import type { Browser, Device, DeviceList } from "../../core/machines/wire.ts";
import { call } from "../connection/api.ts";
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
  useEffect(() => void show(call("GET /devices")), []);
  const { browsers = [], devices } = list.value ?? {};
  const row = (
    { id, name, origin, current, last_seen }: Partial<Browser & Device> & Omit<Device, "origin">,
  ): VNode => (
    <div class="line" key={id}>
      <span class="words">
        <bdi class="label">{name}</bdi>
        <span class="description">
          {current ? "This browser" : (
            <>
              {origin ? `${origin}, last seen ` : "Last seen "}
              <Time at={last_seen} clock />
            </>
          )}
        </span>
      </span>
      <Button
        label={current ? "Sign out" : "Revoke"}
        run={() => show(call("POST /devices/:id/revoke", { id }))}
      />
    </div>
  );
  return (
    <>
      <section class="devices" aria-label="Browsers">
        <h3>Browsers</h3>
        {browsers.map(row)}
      </section>
      <section class="devices" aria-label="Devices">
        <h3>Devices</h3>
        {devices?.map(row)}
        {devices?.length === 0 && (
          <p class="description">
            None is paired. <code>inbox pair</code> pairs a phone.
          </p>
        )}
        {failure.value && <Failure text={failure.value} />}
      </section>
    </>
  );
}
