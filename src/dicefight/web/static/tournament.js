// A tournament's pages: keeps them live, and puts the reader's time zone into their forms.

import { localTimes, remembered } from "./site.js";

const region = () => document.getElementById("event");
let typing = false; // a page with something half filled in is left alone

function localise(within) {
  localTimes(within);
  for (const input of within.querySelectorAll("[data-zone]")) input.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
  for (const input of within.querySelectorAll("[data-utc]")) {
    const moment = new Date(`${input.value}Z`);
    input.value = new Date(moment - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  }
}

async function refresh() {
  const response = await fetch(region().dataset.source ?? location.pathname).catch(() => null);
  const fresh = response?.ok && new DOMParser().parseFromString(await response.text(), "text/html").getElementById("event");
  if (!fresh || typing || Number(fresh.dataset.revision) <= Number(region().dataset.revision)) return;
  const kept = [...region().querySelectorAll("details[id], .bracket")].map(({ id, open, scrollLeft }) => ({ id, open, scrollLeft }));
  localise(fresh);
  region().replaceWith(fresh);
  for (const { id, open, scrollLeft } of kept) {
    const same = document.getElementById(id);
    if (same) Object.assign(same, { scrollLeft, open: open || same.open });
  }
}

// A seat's link must not lead the server back to the entrant's own, so the browser keeps the way.
document.addEventListener("click", ({ target }) => {
  const fight = target.closest("[data-bout]")?.dataset.bout;
  if (fight) remembered(`entry/${fight}`, location.pathname);
});

let stream;
function connect() {
  stream?.close();
  if (document.hidden || !region()) return;
  stream = new EventSource(region().dataset.live);
  stream.onmessage = refresh;
}

document.addEventListener("input", ({ target }) => (typing ||= Boolean(region()?.contains(target))));
// Pressing an hour marks it on every day.
document.addEventListener("click", ({ target }) => {
  if (target.dataset.row === undefined) return;
  const boxes = [...target.closest("tr").querySelectorAll("input")];
  const checked = !boxes.every((each) => each.checked);
  for (const each of boxes) each.checked = checked;
});
document.addEventListener("visibilitychange", connect);
localise(document);
connect();
