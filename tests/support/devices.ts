/** A paired device, without a browser or a proxy. */
export const ORIGIN = "https://phone.test";

export const devicesOf = async (box) => JSON.parse(await box.ok(["devices", "--json"]));

export async function callDevicePort(port, path, { key, body, origin = ORIGIN } = {}) {
  const response = await fetch(`http://127.0.0.1:${port}/api/inbox/${path}`, {
    method: body ? "POST" : "GET",
    headers: { origin, authorization: `Bearer ${key}` },
    body: JSON.stringify(body),
  });
  return { status: response.status, ...await response.json() };
}

export async function pairing(box) {
  const [, code] = /^https:\/\/phone\.test\/#code=(\w+)\n$/.exec(await box.ok(["pair", ORIGIN]));
  return { code, port: (await devicesOf(box)).port };
}

export async function paired(box) {
  const { code, port } = await pairing(box);
  return { port, key: (await callDevicePort(port, "sign-in", { body: { code } })).key };
}
