// Forms of sheets. The server draws them; this only spares the reader a page load for each change.

import "./picker.js";
import { remembered } from "./site.js";

const form = () => document.getElementById("sheets");

const textsOf = (submitter) => [...new FormData(form(), submitter)].filter(([name, value]) => name !== "once" && typeof value === "string");

function post(url, values, files = []) {
  const texts = [...values, ["redraw", "on"]];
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

async function redraw(control, files = [...(control.files ?? [])], values = textsOf(control.tagName === "BUTTON" ? control : null)) {
  if (form().inert) return;
  const unfolded = [...form().querySelectorAll(":scope > details")].map((each) => each.open);
  form().inert = true; // whatever was typed now would be lost with the old form
  try {
    const response = await post(form().action, values, files);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (page.getElementById("sheets")) form().replaceWith(page.getElementById("sheets"));
    else complain(page.querySelector(".problems")?.textContent ?? "The server could not answer. Try again.");
  } catch {
    complain(files.length ? "The files could not be sent. They may be too large." : "The server cannot be reached. Try again.");
  } finally {
    form().inert = false;
  }
  for (const [index, fold] of form().querySelectorAll(":scope > details").entries()) fold.open ||= unfolded[index];
  const isSame = (each) => each.name === control.name && (files.length || each.value === control.value);
  const opened = control.name === "edit" && form().querySelector(`[name^="${control.value}."]:not([type=hidden], [name$=".name"], [name$=".team"])`);
  (opened || [...form().elements].find(isSame))?.focus();
  keepDraft();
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
  const response = await post("/sheet-notes", textsOf());
  if (!response.ok) return;
  const notes = await response.json();
  for (const [index, sheet] of form().querySelectorAll(".sheet").entries()) {
    const list = sheet.querySelector("[data-notes][aria-live]");
    const items = (notes[index] ?? []).map((note) => Object.assign(document.createElement("li"), { textContent: note }));
    if (list && items.map((item) => item.textContent).join("") !== list.textContent) list.replaceChildren(...items);
  }
}

// A draft is kept for this tab, and comes back with a reload or with Back. A link to the page starts afresh.
const draftKey = `draft${location.pathname}${location.search}`;

function keepDraft() {
  remembered(draftKey, JSON.stringify(textsOf().filter(([name]) => name !== "csrf")), "sessionStorage");
}

function restoreDraft() {
  const kept = remembered(draftKey, undefined, "sessionStorage");
  const cameAfresh = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (cameAfresh || "sent" in form().dataset) remembered(draftKey, "", "sessionStorage");
  else if (kept) redraw(form(), [], [...JSON.parse(kept), ["csrf", form().elements.csrf?.value ?? ""]]);
}

document.addEventListener("input", ({ target }) => {
  if (!form().contains(target) || target.dataset.redraw !== undefined) return;
  if (/^fighters\.\d+\.(?!name$|team$)/.test(target.name)) target.closest(".sheet").dataset.typed = "";
  keepDraft();
});

document.addEventListener("submit", (event) => {
  if (event.submitter?.dataset.redraw === undefined) return;
  event.preventDefault();
  const replacesTyping = event.submitter.name === "model" && "typed" in event.submitter.closest(".sheet").dataset;
  if (!replacesTyping || confirm("Replace what is on this sheet with the ready-made one?")) redraw(event.submitter);
});

document.addEventListener("change", ({ target }) => {
  if (!form()?.contains(target)) return;
  if (target.dataset.redraw !== undefined) return redraw(target);
  if (target.dataset.fills) fillSiblings(target);
  keepDraft();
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

restoreDraft();
