// The fight page: keeps it live, and sends what is pressed.
import * as dock from "./dock.js";
import { forget, get, isOnline, keepLive, morph, open } from "./live.js";
import { remembered } from "./site.js";
import { page, resumeAfter, retell, showLatest, tell } from "./story.js";

const fight = document.getElementById("fight");
const moves = document.getElementById("offers").closest("form");
const refusalBox = document.getElementById("refusal");
const { base } = fight.dataset;
const UNREACHABLE = "The server cannot be reached. Send it again: a move never counts twice.";
// Buttons are drawn anew under the finger, so for this long after a press, another is taken for the same one.
const DOUBLE_TAP_MS = 400;

let drawnAt = Date.now(); // when the clocks' times were true

// `isReply` is for the answer to a move, which is drawn at the step that the move leaves. Any other is at the first.
async function apply(update, isReply = false) {
  if (update.viewer !== fight.dataset.viewer) return open(page);
  if (refusalBox.textContent === UNREACHABLE) refusalBox.textContent = "";
  const { offers, ...regions } = update.regions;
  const revision = Number(fight.dataset.revision);
  if (update.revision < revision) return isReply && dock.goTo(dock.step(), { focus: false });
  fight.dataset.revision = update.revision;
  if (fight.dataset.status === "challenge" && update.status === "live") scrollTo(0, 0); // the terms were read below
  fight.dataset.status = update.status;
  document.title = update.title;
  tell(update);
  for (const [id, html] of Object.entries(regions)) morph(document.getElementById(id), html);
  drawnAt = Date.now();
  tick();
  if (isReply || !dock.step()) dock.draw(offers);
  else await dock.goTo(dock.step(), { focus: false });
  if (update.revision > revision) showChange();
  if (update.edition !== fight.dataset.edition) await retell().then(catchUp);
}

function showChange() {
  const strip = document.getElementById("standings");
  const acting = strip.querySelector(".acting");
  if (acting) strip.scrollTo({ left: acting.offsetLeft - 24, top: acting.offsetTop - 8 });
  for (const fold of document.querySelectorAll("[data-load][open]")) {
    if ("once" in fold.dataset) fold.open = false;
    else load(fold);
  }
}

const catchUp = async () => apply(JSON.parse(await get(`${base}/update?after=${resumeAfter()}`, page)));

// What a fold holds may be slow or long, so it is asked for only while the fold is open, and one request at a time.
async function load(fold) {
  if (fold.ariaBusy === "true") return;
  const [asked, content] = [fight.dataset.revision, fold.lastElementChild];
  fold.ariaBusy = "true";
  if ("once" in fold.dataset || content.querySelector(":scope > a")) content.textContent = "Working it out…";
  const response = await fetch(fold.dataset.load).catch(() => null);
  const loaded = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html").querySelector("[data-loaded], .problems");
  morph(content, loaded ?? "The server cannot be reached.");
  fold.ariaBusy = "false";
  if (fold.open && asked !== fight.dataset.revision) load(fold);
}
for (const fold of document.querySelectorAll("[data-load]")) fold.addEventListener("toggle", () => fold.open && load(fold));

// Does one thing at a time, and shows why if it is refused.
async function press(work) {
  if (moves.ariaBusy === "true") return;
  moves.ariaBusy = "true";
  const rest = new Promise((done) => setTimeout(done, DOUBLE_TAP_MS));
  refusalBox.textContent = await work().catch(() => UNREACHABLE);
  if (refusalBox.textContent) refusalBox.scrollIntoView({ block: "nearest" });
  await rest;
  moves.ariaBusy = "false";
}

// Resolves to the reason for a refusal, or to nothing.
async function send(form, submitter) {
  const body = new URLSearchParams(new FormData(form, submitter));
  body.set("after", resumeAfter());
  if (body.get("phrase") === "") body.set("phrase", crypto.getRandomValues(new BigUint64Array(1))[0].toString(36));
  const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" } });
  const reply = await response.json();
  if (!response.ok) {
    if (form.elements.revision) forget(form);
    await catchUp();
    return reply.error;
  }
  if (form === moves) clearWhatWasSent(body);
  else forget(form);
  await apply(reply, form === moves);
  form.querySelector("output")?.replaceChildren("Saved.");
  if (form === moves) showLatest();
}

function clearWhatWasSent(body) {
  const { emote, typed } = moves.elements;
  if (emote?.value === body.get("emote")?.replaceAll("\r\n", "\n") && !body.has("reason")) {
    emote.value = "";
    dock.draft("");
  }
  if (typed && ["typed", "default"].includes(body.get("do"))) typed.value = "";
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form !== moves && !("live" in form.dataset)) return;
  event.preventDefault();
  if (submitter?.name === "step") press(() => dock.goTo(submitter.value));
  else if (submitter?.value !== "default" || moves.elements.default?.value) press(() => send(form, submitter));
});

// A refusal goes once the move is changed. That of a typed move says what may be typed, so it stays to be read.
moves.addEventListener("input", ({ target }) => {
  if (target.name !== "typed") refusalBox.textContent = "";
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

if ("untaken" in fight.dataset) {
  const body = new URLSearchParams({ csrf: moves.elements.csrf?.value ?? "" });
  fetch(`${base}/answer`, { method: "POST", body, redirect: "manual" }).catch(() => {});
}
moves.ariaBusy = "false";
showChange();
keepLive({ address: () => `${base}/live?after=${resumeAfter()}`, receive: (data) => apply(JSON.parse(data)), catchUp, pollsWhileHidden: true });
