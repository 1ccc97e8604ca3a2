// The bookmark. It runs in the forum's page, whose scripts can watch it, so it holds no secret and is told nothing.
// The page goes to the desk inside an address, in the same tab: no policy or pop-up blocker stands in the way of that.
// Comments take whole lines, and are left out of the bookmark.
async (desk, leavingPath, most) => {
  if (location.origin === new URL(desk).origin) return alert("Open your game's thread first, and click this there.");
  // A document with no window loads no pictures.
  const copy = document.implementation.createHTMLDocument("").importNode(document.documentElement, true);
  const needless = "script:not(#data-preloaded, #ajaxify-data), style, iframe, textarea, [contenteditable=true]";
  const secret = "input[type=hidden], meta[name*=csrf]";
  for (const one of copy.querySelectorAll(needless + "," + secret)) one.remove();
  for (const one of copy.querySelectorAll("input[type=password]")) one.removeAttribute("value");
  copy.removeAttribute("data-csrf");
  const token = /([?&;])(sid|s|PHPSESSID|csrfKey|logoutkey|logouthash|my_post_key|_xfToken)=[\w,%-]{16,}/g;
  for (const one of copy.querySelectorAll("[href], [action]")) {
    const name = one.hasAttribute("href") ? "href" : "action";
    one.setAttribute(name, one.getAttribute(name).replace(token, "$1$2=" + "0".repeat(16)));
  }
  // Beside the topic, Discourse's data has the reader's own account.
  for (const one of copy.querySelectorAll("#data-preloaded")) {
    const all = Object.entries(JSON.parse(one.dataset.preloaded ?? one.textContent));
    one.replaceChildren();
    one.dataset.preloaded = JSON.stringify(Object.fromEntries(all.filter(([name]) => /^topic_\d+$/.test(name))));
  }
  const [visit] = performance.getEntriesByType("navigation");
  const page = {
    format: 1,
    url: location.href,
    first_url: visit?.name ?? location.href,
    loaded: Math.round(performance.timeOrigin),
    is_loading: document.readyState === "loading",
    is_cached: visit?.transferSize === 0 && (visit.deliveryType === "cache" || visit.type === "back_forward"),
  };
  const pack = async (html) => {
    const stream = new Blob([JSON.stringify({ ...page, html })]).stream().pipeThrough(new CompressionStream("deflate"));
    let bytes = "";
    for (const byte of new Uint8Array(await new Response(stream).arrayBuffer())) bytes += String.fromCharCode(byte);
    return btoa(bytes);
  };
  const packed = await pack(copy.outerHTML);
  const link = document.createElement("a");
  link.href = desk + "#" + (packed.length > most ? await pack("") : packed);
  link.target = "_self";
  link.referrerPolicy = "unsafe-url";
  // The browser tells the desk that the page left from this path, which a link in a post cannot bring about.
  const [state, address] = [history.state, location.href];
  History.prototype.replaceState.call(history, state, "", location.origin + leavingPath);
  link.click();
  History.prototype.replaceState.call(history, state, "", address);
}
