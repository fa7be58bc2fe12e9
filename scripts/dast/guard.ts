/** What a scanner talks to: a read-only proxy that signs it in and gives the Inbox the Host that it expects. */

export interface ProxiedRequest {
  path: string;
  status: number;
}

export interface GuardOptions {
  inbox: string;
  key: string;
  /** Paths that no link leads to, since the window fetches them by script. */
  paths: string[];
  visited(visit: ProxiedRequest): void;
}

/** The event stream never ends, which would stall a spider. */
const ENDLESS = "/api/inbox/events";

export function guard({ inbox, key, paths, visited }: GuardOptions): (request: Request) => Promise<Response> {
  return async ({ method, url }) => {
    const { origin, pathname, search } = new URL(url);
    if ((method !== "GET" && method !== "HEAD") || pathname === ENDLESS) {
      return new Response("The guard passes only reads that end.", { status: 405 });
    }
    if (pathname === "/sitemap.xml") {
      const urls = paths.map((path) => `<url><loc>${origin}${path}</loc></url>`).join("");
      const xml =
        `<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${urls}</urlset>`;
      return new Response(xml, { headers: { "content-type": "application/xml" } });
    }
    // Joined as text: resolved as a URL, a path that starts with `//` would name another host.
    const response = await fetch(inbox + pathname + search, {
      method,
      headers: { authorization: `Bearer ${key}` },
      redirect: "manual",
    });
    visited({ path: pathname, status: response.status });
    return response;
  };
}
