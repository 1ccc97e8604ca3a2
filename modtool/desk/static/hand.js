"use strict";

// Where the bookmark leads. A browser that comes from another site brings no cookie, so this page is open to all and
// holds nothing. Its own requests have the cookie.

function show(id) {
  document.getElementById("taking").remove();
  document.getElementById(id).hidden = false;
}

async function handOver() {
  const [page, headers] = [location.hash.slice(1), { "X-Live": "1" }];
  history.replaceState(null, "", location.pathname);
  const asked = await fetch("/handed", { headers });
  if (asked.status === 403) return show("locked");
  const body = new URLSearchParams({ token: (await asked.json()).token, page, referrer: document.referrer });
  const answer = await fetch("/handed", { method: "POST", headers, body });
  location.replace((await answer.json()).next);
}

handOver().catch(() => show("failed"));
