"use strict";

// Keeping the parts that have data-live up to date, around whatever the moderator is doing in them.
// It uses desk.js and unsaved.js.

const FIELDS = ":is(input, select, textarea):not([type=hidden])";
// Each form says at which look it was drawn, which is no change.
const contentOf = (html) => html.replace(/name="seen" value="\d*"/g, "");
const served = new Map(all("[data-live]").map((part) => [part.id, contentOf(part.innerHTML)]));
const placeOf = (element) => element.parentElement.closest("[id]")?.id;

// A field is known by what its form is about, so that a choice never moves to another post or player.
function fieldName(field) {
  const about = all("[type=hidden]:not([name=token], [name=seen])", field.form).map((one) => [one.name, one.value]);
  return JSON.stringify([field.form.getAttribute("action"), about, field.name]);
}

// The element of the fresh part that stands for this one, if there is one.
function twinOf(element, part, fresh, selector, nameOf) {
  const alike = (within) => all(selector, within).filter((other) => nameOf(other) === nameOf(element));
  return alike(fresh)[alike(part).indexOf(element)];
}

// Whatever is shown stays shown, with its newest content. False if one was shown or hidden meanwhile.
async function revealAgain(part, fresh) {
  const shown = () => all("[data-reveal][aria-expanded=true]", part);
  const nameOf = (button) => placeOf(button) + button.textContent.replace(/^(Show|Hide)/, "");
  const before = shown();
  for (const button of before) {
    const twin = twinOf(button, part, fresh, "[data-reveal]", nameOf);
    if (twin) await reveal(twin);
  }
  return shown().length === before.length && before.every((button) => shown().includes(button));
}

// A page is the same whatever its secrets are, so those that are shown have to be asked about.
async function showsOldSecrets(part) {
  for (const button of all("[data-reveal][aria-expanded=true]", part)) {
    const answer = await fetch(button.dataset.reveal).catch(() => null);
    if (answer?.ok && contentOf(await answer.text()) !== contentOf(button.nextElementSibling.served)) return true;
  }
  return false;
}

function lineage(element, top) {
  return element === top ? [] : [...lineage(element.parentElement, top), element];
}

// Notes which fresh elements have an old one that stays. A field that stays put keeps its caret, and its open list.
function keep(field, twin, part, fresh, kept) {
  if (field.options && field.innerHTML !== twin.innerHTML) {
    const choice = field.value;
    field.replaceChildren(...twin.children);
    field.selectedIndex = Math.max(0, [...field.options].findIndex((option) => option.value === choice));
  }
  const [olds, news] = [lineage(field, part), lineage(twin, fresh)];
  const fits = (one, depth) =>
    one.tagName === olds[depth]?.tagName &&
    (kept.has(one) ? kept.get(one) === olds[depth] : ![...kept.values()].includes(olds[depth]));
  if (news.every(fits)) news.forEach((one, depth) => kept.set(one, olds[depth]));
  else twin.replaceWith(field);
}

function graft(old, fresh, kept) {
  const wanted = [...fresh.childNodes].map((node) => {
    const stays = kept.get(node);
    if (stays && !stays.matches(FIELDS)) graft(stays, node, kept);
    return stays ?? node;
  });
  for (const node of [...old.childNodes]) if (!wanted.includes(node)) node.remove();
  wanted.forEach((node, place) => old.childNodes[place] === node || old.insertBefore(node, old.childNodes[place] ?? null));
  for (const name of ["id", "class"]) if (fresh.hasAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
}

// False if the part has to stay behind, because words that were typed in it would have nowhere to go.
async function renew(part, fresh) {
  if (!fresh) return true;
  const html = contentOf(fresh.innerHTML);
  if (served.get(part.id) === html && !(await showsOldSecrets(part))) {
    for (const field of all("[name=seen]", part)) field.value = fresh.ownerDocument.body.dataset.seen;
    return true;
  }
  if (!(await revealAgain(part, fresh))) return true;
  const active = part.contains(document.activeElement) ? document.activeElement : null;
  const inUse = all(FIELDS, part).filter((field) => field === active || isChanged(field));
  const twins = new Map(inUse.map((field) => [field, twinOf(field, part, fresh, FIELDS, fieldName)]));
  if (inUse.some((field) => !twins.get(field) && !field.options && isChanged(field))) return false;
  for (const details of all("details", part)) {
    twinOf(details, part, fresh, "details", placeOf)?.toggleAttribute("open", details.open);
  }
  const kept = new Map();
  for (const [field, twin] of twins) {
    twin?.closest("details")?.toggleAttribute("open", !field.closest("details:not([open])"));
    if (twin) keep(field, twin, part, fresh, kept);
  }
  graft(part, fresh, kept);
  served.set(part.id, html);
  if (active && active !== document.activeElement) focusAgain(active, part);
  paint(part);
  return true;
}

function focusAgain(active, part) {
  const sameness = (control) => control.tagName + (control.href ?? control.textContent);
  // Among buttons that look alike, a key must not come to press another row's.
  const alike = active.isConnected ? [active] : all("a, button, summary", part).filter((one) => sameness(one) === sameness(active));
  if (alike.length === 1 || alike[0]?.href) alike[0].focus({ preventScroll: true });
}

async function keepUpToDate(seconds) {
  if (!document.hidden) {
    const answer = await fetch(address, LIVE).catch(() => null);
    let isCurrent = Boolean(answer?.ok);
    if (isCurrent) {
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      // They have been hidden in another tab.
      if ("secrets" in document.body.dataset && !("secrets" in page.body.dataset)) return location.reload();
      for (const part of all("[data-live]")) isCurrent = (await renew(part, page.getElementById(part.id))) && isCurrent;
    }
    document.getElementById("out-of-date").hidden = isCurrent;
  }
  setTimeout(keepUpToDate, seconds * 1000, seconds);
}

const liveSeconds = Number(document.body.dataset.liveSeconds);
setTimeout(keepUpToDate, liveSeconds * 1000, liveSeconds);
