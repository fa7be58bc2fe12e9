/** Keeps where the window is in the page's address, so that Back, a reload and a bookmark return to it. */
import { signIn } from "../state/connection/api.ts";
import { address, addressIn, linkTo } from "../state/place/address.ts";

/** Takes a key or a code out of the address first. */
async function readAddress(): Promise<void> {
  const { hash } = location;
  const given = new URLSearchParams(hash.slice(1));
  if (given.get("key") || given.get("code")) {
    history.replaceState(null, "", linkTo(addressIn(hash)));
    await signIn(given);
  }
  address.value = addressIn(location.hash);
}

export async function followAddressBar(): Promise<void> {
  await readAddress();
  addEventListener("hashchange", readAddress);
  address.subscribe((place) => {
    if (linkTo(place) === linkTo(addressIn(location.hash))) return;
    history[place.replaces ? "replaceState" : "pushState"](null, "", linkTo(place));
  });
}
