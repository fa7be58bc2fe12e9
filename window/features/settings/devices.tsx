import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { messageOf } from "../../../core/errors.ts";
import type { Browser, Device } from "../../../core/machines/wire.ts";
import { Button, Failure, Time } from "../../basics/parts.tsx";
import { call } from "../../state/connection/api.ts";
import { Fetched } from "../../state/connection/fetched.ts";

export function Devices(): VNode {
  const { last: list, failure, refresh } = useMemo(() => new Fetched(() => call("GET /devices")), []);
  useEffect(() => void refresh(), []);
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
        run={() =>
          call("POST /devices/:id/revoke", { id }).then((left) => list.value = left, (error) =>
            failure.value = messageOf(error))}
      />
    </div>
  );
  return (
    <>
      <section class="settings-section" aria-label="Browsers">
        <h3>Browsers</h3>
        {browsers.map(row)}
      </section>
      <section class="settings-section" aria-label="Devices">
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
