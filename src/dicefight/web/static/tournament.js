// A tournament's pages.
import { getPage, keepLive, morph } from "./live.js";
import { remembered } from "./site.js";

const region = document.getElementById("tournament");

async function refresh() {
  const fresh = (await getPage(location.pathname)).getElementById("tournament");
  if (Number(fresh.dataset.revision) <= Number(region.dataset.revision)) return;
  region.dataset.revision = fresh.dataset.revision;
  morph(region, fresh);
  showWhichGoOn();
}

function showWhichGoOn() {
  for (const chart of document.querySelectorAll(".bracket")) chart.previousElementSibling.hidden = chart.scrollWidth <= chart.clientWidth;
}

// A seat's link must not lead the server back to the entrant's own, so the browser keeps the way.
document.addEventListener("click", ({ target }) => {
  const fight = target.closest("[data-bout]")?.dataset.bout;
  if (fight) remembered(`entry/${fight}`, location.pathname);
});

// Pressing an hour marks it on every day.
document.addEventListener("click", ({ target }) => {
  if (target.dataset.row === undefined) return;
  const boxes = [...target.closest("tr").querySelectorAll("input")];
  const checked = !boxes.every((each) => each.checked);
  for (const each of boxes) {
    each.checked = checked;
    each.dispatchEvent(new Event("input", { bubbles: true }));
  }
});

addEventListener("resize", showWhichGoOn);
showWhichGoOn();
if (region) keepLive({ address: () => region.dataset.stream, receive: refresh, catchUp: refresh });
