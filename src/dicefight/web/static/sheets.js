// Forms of sheets. The server draws them; this only spares the reader a page load for each change.

const form = () => document.getElementById("sheets");
const post = (url, submitter) =>
  fetch(url, { method: "POST", body: new URLSearchParams([...new FormData(form(), submitter), ["redraw", "on"]]) });

async function redraw(control) {
  const isButton = control.tagName === "BUTTON";
  const unfolded = [...form().querySelectorAll(":scope > details")].map((each) => each.open);
  form().inert = true; // whatever was typed now would be lost with the old form
  try {
    const response = await post(form().action, isButton ? control : null);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    form().replaceWith(page.getElementById("sheets") ?? page.querySelector(".problems") ?? form());
  } finally {
    if (form()) form().inert = false;
  }
  form().querySelectorAll(":scope > details").forEach((each, index) => (each.open ||= unfolded[index]));
  [...form().elements].find((each) => each.name === control.name && each.value === control.value)?.focus();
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
