// The fight page. The server draws every piece, and this puts them in place and sends what is pressed.
import { forget, get, getPage, isOnline, keepLive, morph, open } from "./live.js";
import { remembered } from "./site.js";

const fight = document.getElementById("fight");
const story = document.getElementById("story");
const moves = document.getElementById("moves");
const refusalBox = document.getElementById("refusal");
const { base } = fight.dataset;
const isEarlier = "earlier" in fight.dataset; // a page of the story's past, which new entries are not added to
const page = isEarlier ? base + location.search : base;
const UNREACHABLE = "The server cannot be reached. Send it again: a move never counts twice.";

let revision = Number(fight.dataset.revision);
let last = Number(fight.dataset.last);
let drawnAt = Date.now(); // when the clocks' times were true

async function apply(update) {
  if (update.viewer !== fight.dataset.viewer) return open(page);
  if (refusalBox.textContent === UNREACHABLE) refusalBox.textContent = "";
  const following = story.scrollHeight - story.scrollTop - story.clientHeight < 80;
  for (const [number, html] of update.entries) {
    if (number !== last + 1) continue; // the stream and the reply to a move both bring it
    last = number;
    if (isEarlier) continue;
    story.insertAdjacentHTML("beforeend", html);
    story.lastElementChild.classList.add("new");
  }
  if (update.revision >= revision) {
    const isNew = update.revision > revision;
    revision = update.revision;
    document.title = update.title;
    fight.dataset.status = update.status;
    for (const [id, html] of Object.entries(update.regions)) {
      const region = document.getElementById(id); // a spectator's page has no moves
      if (region) morph(region, html);
    }
    drawnAt = Date.now();
    tick();
    for (const fold of isNew ? document.querySelectorAll("[data-load][open]") : []) "once" in fold.dataset ? (fold.open = false) : load(fold);
    if (update.edition !== fight.dataset.edition) await retell();
  }
  if (following && !isEarlier) story.scrollTop = story.scrollHeight;
}

// Draws the story again, after something in it was hidden or the fight was restored from a backup.
async function retell() {
  const fresh = await getPage(page);
  const { edition, last: latest } = fresh.getElementById("fight").dataset;
  morph(story, fresh.getElementById("story"));
  fight.dataset.edition = edition;
  const isBehind = Number(latest) < last; // entries came meanwhile
  last = Number(latest);
  if (isBehind) await catchUp();
}

const catchUp = async () => apply(JSON.parse(await get(`${base}/update?after=${last}`, page)));

// Odds are slow, so they are asked for only while their fold is open, and one request at a time.
async function load(fold) {
  if (fold.ariaBusy === "true") return;
  const asked = revision;
  fold.ariaBusy = "true";
  if ("once" in fold.dataset || !fold.querySelector("#odds")) fold.lastElementChild.textContent = "Working it out…";
  const response = await fetch(fold.dataset.load).catch(() => null);
  const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  fold.lastElementChild.replaceChildren(page.querySelector("#odds, .problems") ?? "The server cannot be reached.");
  fold.ariaBusy = "false";
  if (fold.open && asked !== revision) load(fold);
}
for (const fold of document.querySelectorAll("[data-load]")) fold.addEventListener("toggle", () => fold.open && load(fold));

// Sends a form, shows any refusal, and resolves to whether it was taken.
async function send(url, body, form) {
  if (moves.ariaBusy === "true") return false;
  moves.ariaBusy = "true";
  body.set("after", last);
  if (moves.elements.csrf) body.set("csrf", moves.elements.csrf.value);
  if (body.get("phrase") === "") body.set("phrase", crypto.getRandomValues(new BigUint64Array(1))[0].toString(36));
  let refusal = "";
  try {
    const response = await fetch(url, { method: "POST", body, headers: { Accept: "application/json" } });
    const reply = await response.json();
    if (form && (response.ok || form.elements.revision)) forget(form);
    await (response.ok ? apply(reply) : catchUp());
    refusal = response.ok ? "" : reply.error;
  } catch {
    refusal = UNREACHABLE;
  }
  moves.ariaBusy = "false";
  refusalBox.textContent = refusal;
  if (refusal) refusalBox.scrollIntoView({ block: "nearest" });
  return !refusal;
}

const draft = (text) => remembered(`emote/${fight.dataset.draft}`, text);

if (moves) {
  const { emote, typed } = moves.elements;
  emote.value ||= draft();
  emote.addEventListener("input", () => draft(emote.value));

  // Enter in one of a move's own inputs makes that move, not the typed one.
  moves.addEventListener("keydown", (event) => {
    const button = event.target.closest(".control")?.querySelector("button");
    if (event.key !== "Enter" || !button || event.target.tagName !== "INPUT") return;
    event.preventDefault();
    button.click();
  });

  moves.addEventListener("submit", async (event) => {
    event.preventDefault();
    const sent = emote.value;
    const taken = await send(moves.action, new URLSearchParams(new FormData(moves, event.submitter)), moves);
    if (!taken) return;
    if (emote.value === sent) draft((emote.value = ""));
    if (event.submitter?.value === "typed") typed.value = "";
    story.scrollIntoView({ block: "nearest" }); // on a phone, the button may have been far below it
    story.scrollTop = story.scrollHeight;
  });
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!("live" in form.dataset)) return;
  event.preventDefault();
  const taken = await send(form.action, new URLSearchParams(new FormData(form, event.submitter)), form);
  form.querySelector("output")?.replaceChildren(taken ? "Saved." : "");
});

// While the connection is lost, nobody here knows whether the clocks are running.
function tick() {
  for (const clock of document.querySelectorAll("[data-left]")) {
    const left = Math.max(0, Math.round(clock.dataset.left - (Date.now() - drawnAt) / 1000));
    const [hours, minutes] = [Math.floor(left / 3600), Math.floor(left / 60) % 60];
    const time = hours ? `${hours} h ${minutes} min` : `${minutes}:${String(left % 60).padStart(2, "0")}`;
    clock.textContent = isOnline() ? time : "…";
  }
}
setInterval(tick, 500);

const entry = document.getElementById("own-entry");
const entryPage = entry && remembered(`entry/${entry.dataset.fight}`);
if (entryPage) Object.assign(entry, { href: entryPage, hidden: false });
if ("untaken" in fight.dataset) fetch(`${base}/answer`, { method: "POST", body: new URLSearchParams({ csrf: moves.elements.csrf?.value ?? "" }), redirect: "manual" }).catch(() => {});
if (!location.hash.startsWith("#entry-")) story.scrollTop = story.scrollHeight;
keepLive({ address: () => `${base}/live?after=${last}`, receive: (data) => apply(JSON.parse(data)), catchUp, pollsWhileHidden: true });
