"use strict";

// Asking before work that is not saved is thrown away. `all` is from desk.js.

const CONTROLS = "input, select, textarea";
// A preview or a question, whose button "change" goes back, carries the moderator's own writing in hidden fields.
const WRITING = ["story", "message", "text", "flavour", "introduction", "own_rules"];
const shownAgain = document.body.dataset.unsaved.split(" ");

function isChanged(control) {
  if (control.options) {
    return control.selectedIndex !== Math.max(0, [...control.options].findIndex((one) => one.defaultSelected));
  }
  if (["checkbox", "radio"].includes(control.type)) return control.checked !== control.defaultChecked;
  return control.value !== control.defaultValue;
}

function holdsWork(control) {
  if (!control.name || !control.closest("form[method=post]") || control.closest(".throwaway")) return false;
  const wasTyped = control.value !== "" && shownAgain.includes(control.name);
  if (control.type !== "hidden") return wasTyped || isChanged(control);
  return wasTyped && WRITING.includes(control.name) && Boolean(control.form.elements.change);
}

// Hiding a secret takes its fields off the page.
function mayDiscard(box) {
  return !all(CONTROLS, box).some(holdsWork) || confirm("What you typed here is not saved. Hide it all the same?");
}

let submitted = null;
document.addEventListener("submit", (event) => (submitted = event.target));

// This covers links, another form's button, Back, reloading and closing the tab.
window.addEventListener("beforeunload", (event) => {
  if (all(CONTROLS).some((control) => control.form !== submitted && holdsWork(control))) {
    event.preventDefault();
    submitted?.removeAttribute("aria-busy");
  }
  submitted = null;
});
