// Forms of sheets. The server draws them; this only spares the reader a page load for each change.

import "./picker.js";

const form = () => document.getElementById("sheets");

function post(url, submitter, files = []) {
  const texts = [...new FormData(form(), submitter), ["redraw", "on"]].filter(([name, value]) => name !== "once" && typeof value === "string");
  const body = files.length ? new FormData() : new URLSearchParams();
  for (const [name, value] of [...texts, ...files.map((file) => ["files", file])]) body.append(name, value);
  return fetch(url, { method: "POST", body });
}

// For an answer that holds no form: what was typed stays.
function complain(text) {
  form().querySelector(":scope > .problems")?.remove();
  form().prepend(Object.assign(document.createElement("p"), { className: "problems", role: "alert", textContent: text }));
  for (const input of form().querySelectorAll("[type=file]")) input.value = "";
}

async function redraw(control, files = [...(control.files ?? [])]) {
  if (form().inert) return;
  const isButton = control.tagName === "BUTTON";
  const unfolded = [...form().querySelectorAll(":scope > details")].map((each) => each.open);
  form().inert = true; // whatever was typed now would be lost with the old form
  try {
    const response = await post(form().action, isButton ? control : null, files);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (page.getElementById("sheets")) form().replaceWith(page.getElementById("sheets"));
    else complain(page.querySelector(".problems")?.textContent ?? "The server could not answer. Try again.");
  } catch {
    complain(files.length ? "The files could not be sent. They may be too large." : "The server cannot be reached. Try again.");
  } finally {
    form().inert = false;
  }
  form().querySelectorAll(":scope > details").forEach((each, index) => (each.open ||= unfolded[index]));
  [...form().elements].find((each) => each.name === control.name && (files.length || each.value === control.value))?.focus();
  form().querySelector(":scope > .problems")?.scrollIntoView({ block: "nearest" });
}

function fillSiblings(input) {
  const prefix = input.name.slice(0, input.name.lastIndexOf(".") + 1);
  const values = JSON.parse(input.dataset.fills)[input.value.trim().toLowerCase()] ?? {};
  for (const [key, value] of Object.entries(values)) {
    const sibling = form().querySelector(`[name="${prefix}${key}"]:not([type=hidden])`);
    sibling[sibling.type === "checkbox" ? "checked" : "value"] = value;
  }
}

async function showNotes() {
  const response = await post("/sheet-notes");
  if (!response.ok) return;
  const notes = await response.json();
  form().querySelectorAll("[data-notes]").forEach((list, index) => {
    const items = (notes[index] ?? []).map((note) => Object.assign(document.createElement("li"), { textContent: note }));
    if (items.map((item) => item.textContent).join("") !== list.textContent) list.replaceChildren(...items);
  });
}

document.addEventListener("submit", (event) => {
  if (event.submitter?.dataset.redraw === undefined) return;
  event.preventDefault();
  redraw(event.submitter);
});

document.addEventListener("change", ({ target }) => {
  if (!form()?.contains(target)) return;
  if (target.dataset.redraw !== undefined) return redraw(target);
  if (target.dataset.fills) fillSiblings(target);
  if (target.closest(".sheet")) showNotes();
});

// Files may be dropped anywhere on the page. On the home page, a game's file also picks its rulebook.
const takesFiles = (event) => form()?.enctype === "multipart/form-data" && event.dataTransfer.types.includes("Files");

document.addEventListener("dragover", (event) => {
  if (takesFiles(event)) event.preventDefault();
});

document.addEventListener("drop", (event) => {
  if (!takesFiles(event)) return;
  event.preventDefault();
  redraw(form().elements.files ?? form(), [...event.dataTransfer.files]);
});
