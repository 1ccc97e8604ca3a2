"use strict";

// Searching a long list, and building a setup. `all` is from desk.js.

function search(box) {
  const list = document.getElementById(box.dataset.search);
  const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
  const rows = all("[data-found-by]", list);
  for (const row of rows) {
    const text = `${row.dataset.foundBy} ${row.textContent}`.toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
  all("details", list).forEach((group, place) => {
    group.hidden = all("[data-found-by]", group).every((row) => row.hidden);
    group.open = words.length > 0 || place === 0;
  });
  for (const notice of all("[data-none-found]", list)) notice.hidden = rows.some((row) => !row.hidden);
}

for (const box of all("[data-search]")) {
  box.addEventListener("input", () => search(box));
  if (box.value && !document.querySelector(".error")) search(box);
}

const setup = document.getElementById("field-setup");
const tickedModifiers = () => all("#all-modifiers :checked");

function modifierWords() {
  const n = document.getElementById("field-n").value || "1";
  return tickedModifiers().map((box) => box.value.replace(/\bN\b/, n));
}

function showModifiers() {
  const badge = document.getElementById("ticked-modifiers");
  badge.textContent = modifierWords().join(" ");
  badge.hidden = !badge.textContent;
}

function addRole(name) {
  const role = [document.getElementById("field-team").value, ...modifierWords(), name].filter(Boolean).join(" ");
  const lines = setup.value.split("\n").map((line) => line.trim()).filter(Boolean);
  const place = lines.findLastIndex((line) => line.replace(/^\d+ /, "") === role);
  if (place > lines.lastIndexOf("|")) {
    lines[place] = `${Number(lines[place].match(/^(\d+) /)?.[1] ?? 1) + 1} ${role}`;
  } else {
    lines.push(`1 ${role}`);
  }
  setup.value = lines.join("\n");
  for (const box of tickedModifiers()) box.checked = false;
  showModifiers();
  describe();
}

async function describe() {
  const asked = setup.value;
  const body = new FormData(setup.form);
  const answer = await fetch(address, { method: "POST", body, headers: { "X-Live": "1", "X-Describe": "1" } }).catch(() => null);
  const html = answer?.ok ? await answer.text() : "";
  if (asked === setup.value) document.getElementById("described").innerHTML = html;
}

if (setup) {
  let pause;
  setup.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(describe, 500);
  });
  document.getElementById("modifiers").addEventListener("input", showModifiers);
  for (const button of all("[data-add-role]")) button.addEventListener("click", () => addRole(button.dataset.addRole));
  if (!document.querySelector(".error")) describe();
}
