import assert from "node:assert/strict";
import { LEASE, Lease } from "../../store/lease.ts";
import { TemporaryInbox } from "../support/history.ts";

Deno.test("a live holder keeps its lease against an older touch, until it is stale or released", () => {
  using temporary = new TemporaryInbox();
  let now = 1000;
  const [a, b] = [0, 1].map(() => new Lease(temporary.dir, "pi", "s", () => now));
  a.touch();
  now++;
  b.touch();
  assert.deepEqual([a.renew(), b.renew(), a.renew()], [true, true, false]);
  now += LEASE.stale - 1;
  assert.deepEqual([a.renew(), a.due], [false, 1]);
  now++;
  assert.deepEqual([a.renew(), b.renew()], [true, true]);
  a[Symbol.dispose]();
  assert.equal(a.renew(), false);
  b[Symbol.dispose]();
  assert.equal(a.renew(), true);
});

Deno.test("the latest touch wins, whatever the clock has done", () => {
  using temporary = new TemporaryInbox();
  let now = 1e12;
  const leases = [0, 1, 2].map(() => new Lease(temporary.dir, "pi", "../odd session", () => now));
  for (const [i, seconds] of [1, -6, 0, 21, -3600, 6, 3600, -6, -6, 0].entries()) {
    now += seconds * 1000;
    const touched = leases[i % 3];
    touched.touch();
    assert.ok(touched.renew());
    assert.deepEqual(leases.filter((lease) => lease.renew()), [touched]);
  }
});

Deno.test("a clock that is set back an hour leaves the lease with the process that was used last", () => {
  for (const order of [[0, 1], [1, 0]]) {
    using temporary = new TemporaryInbox();
    let now = 1e12;
    const leases = [0, 1].map(() => new Lease(temporary.dir, "pi", "s", () => now));
    for (const lease of leases) {
      now += 10_000;
      lease.touch();
      lease.renew();
    }
    leases[0].renew();
    now -= 3_600_000;
    for (const i of [...order, ...order]) assert.equal(leases[i].renew(), i === 1);
  }
});
