"use strict";

const LIVE = { headers: { "X-Live": "1" } };
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// The content security policy allows no style attribute. Colours are mixed with the ink, to be legible in both themes.
function paint(within) {
  for (const span of all("[data-colour]", within)) {
    if (/^#?\w+$/.test(span.dataset.colour)) {
      span.style.color = `color-mix(in srgb, ${span.dataset.colour} 45%, var(--ink))`;
    }
  }
}

async function reveal(button) {
  const box = button.nextElementSibling;
  const opening = button.getAttribute("aria-expanded") === "false";
  box.replaceChildren();
  if (opening) {
    const answer = await fetch(button.dataset.reveal).catch(() => null);
    box.innerHTML = answer?.ok ? await answer.text() : "<p>Reload the page to see this.</p>";
    paint(box);
  }
  button.setAttribute("aria-expanded", opening);
  button.textContent = button.textContent.replace(/^(Show|Hide)/, opening ? "Hide" : "Show");
}

async function hiddenText(address) {
  const answer = await fetch(address);
  if (!answer.ok) throw new Error("The desk no longer has this text.");
  return new Blob([await answer.text()], { type: "text/plain" });
}

async function copy(button) {
  button.dataset.label ??= button.textContent;
  // Safari takes a text that is still to come only in this form.
  const written = button.dataset.copyFrom
    ? navigator.clipboard.write([new ClipboardItem({ "text/plain": hiddenText(button.dataset.copyFrom) })])
    : navigator.clipboard.writeText(button.dataset.copy);
  button.setAttribute("aria-live", "polite");
  button.textContent = await written.then(() => "Copied", () => "NOT copied: reload the page");
  setTimeout(() => (button.textContent = button.dataset.label), 2500);
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.reveal) reveal(target);
  if (target.matches("[data-copy], [data-copy-from]")) copy(target);
});

document.addEventListener("input", ({ target }) => {
  target.dataset.touched = "";
  if (!target.dataset.filter) return;
  for (const row of document.getElementById(target.dataset.filter).children) {
    row.hidden = !row.textContent.toLowerCase().includes(target.value.trim().toLowerCase());
  }
});

// A double click must not post twice.
document.addEventListener("submit", (event) => {
  if (event.target.hasAttribute("aria-busy")) event.preventDefault();
  event.target.setAttribute("aria-busy", "true");
  setTimeout(() => event.target.removeAttribute("aria-busy"), 3000);
});

const served = new Map(all("[data-live]").map((part) => [part.id, part.innerHTML]));

function renew(part, fresh) {
  const inUse = part.querySelector("[data-touched], [aria-expanded=true], input:focus, textarea:focus, select:focus");
  if (!fresh || inUse || served.get(part.id) === fresh.innerHTML) return;
  const sameness = (control) => control.tagName + (control.href ?? control.textContent);
  const focused = part.contains(document.activeElement) && sameness(document.activeElement);
  const unfolded = all("details", part).map((details) => details.open);
  served.set(part.id, fresh.innerHTML);
  part.replaceChildren(...fresh.childNodes);
  all("details", part).forEach((details, place) => (details.open = unfolded[place] ?? details.open));
  // Among buttons that look alike, a key must not come to press another row's.
  const alike = all("a, button, summary", part).filter((control) => sameness(control) === focused);
  if (alike.length === 1 || alike[0]?.href) alike[0].focus({ preventScroll: true });
  paint(part);
}

async function keepUpToDate(seconds) {
  if (!document.hidden) {
    const answer = await fetch(location.href, LIVE).catch(() => null);
    document.getElementById("out-of-date").hidden = Boolean(answer?.ok);
    if (answer?.ok) {
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      for (const part of all("[data-live]")) renew(part, page.getElementById(part.id));
    }
  }
  setTimeout(keepUpToDate, seconds * 1000, seconds);
}

async function followWork(box) {
  const work = await fetch(location.href, LIVE).then((answer) => answer.json(), () => ({ ready: true }));
  if (work.ready) return location.reload();
  if (work.doing) box.firstChild.textContent = work.doing + (work.left ? `: ${work.left} to go` : "");
  if (work.left) Object.assign(box.lastChild, { max: work.done + work.left, value: work.done });
  setTimeout(followWork, 400, box);
}

const working = document.querySelector("[data-working]");
const address = new URL(location);
if (working) {
  followWork(working);
} else if (address.searchParams.has("work")) {
  address.searchParams.delete("work");
  history.replaceState(null, "", address);
}
const seconds = Number(document.body.dataset.liveSeconds);
if (seconds) setTimeout(keepUpToDate, seconds * 1000, seconds);
paint(document);
