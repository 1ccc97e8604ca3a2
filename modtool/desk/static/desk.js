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
    box.innerHTML = box.served = answer?.ok ? await answer.text() : "<p>Reload the page to see this.</p>";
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

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.dataset.reveal && mayDiscard(target.nextElementSibling)) reveal(target);
  if (target.matches("[data-bookmarklet]")) {
    event.preventDefault();
    document.getElementById("drag-it").hidden = false;
  }
  if (target.matches("[data-copy], [data-copy-from]")) copy(target);
});

document.addEventListener("input", ({ target }) => {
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

async function followWork(box) {
  const work = await fetch(location.href, LIVE).then((answer) => answer.json(), () => ({ ready: true }));
  if (work.ready) return location.reload();
  if (work.doing) box.firstChild.textContent = work.doing + (work.left ? `: ${work.left} to go` : "");
  if (work.left) Object.assign(box.lastChild, { max: work.done + work.left, value: work.done });
  setTimeout(followWork, 400, box);
}

const working = document.querySelector("[data-working]");
const address = new URL(location); // from which the page can be had again, with its secrets if it shows them
if (working) {
  followWork(working);
} else {
  // The browser's history gets the page without its secrets, so that Back never shows them.
  address.searchParams.delete("work");
  const plain = new URL(address);
  plain.searchParams.delete("secrets");
  if (plain.href !== location.href || "secrets" in document.body.dataset) history.replaceState(null, "", plain);
}

// A browser may also keep the page itself, to come back to.
addEventListener("pagehide", () => {
  if ("secrets" in document.body.dataset) document.body.replaceChildren();
  for (const button of all("[data-reveal][aria-expanded=true]")) reveal(button);
});
addEventListener("pageshow", ({ persisted }) => persisted && "secrets" in document.body.dataset && location.reload());

// In a long form, a refusal would be out of sight or behind the bar of buttons.
document.querySelector(".error")?.scrollIntoView({ block: "center" });
paint(document);
