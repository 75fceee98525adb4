// Keeps the fight page live. The server draws every piece; this puts them in place and keeps what is half done.

import { remembered } from "./site.js";

const fight = document.getElementById("fight");
const story = document.getElementById("story");
const moves = document.getElementById("moves");
const offline = document.getElementById("offline");
const { base } = fight.dataset;
const HIDDEN_POLL_MS = 10_000;
const RETRY_MS = 2_000;

let revision = Number(fight.dataset.revision);
let last = Number([...story.querySelectorAll(".entry")].at(-1)?.dataset.number ?? 0);
const drawn = {};

function apply(update) {
  // After a restore from a backup, the story on this page may no longer be the fight's.
  if (update.revision > revision && update.seed !== fight.dataset.seed) return location.reload();
  const following = story.scrollHeight - story.scrollTop - story.clientHeight < 80;
  for (const [number, html] of update.entries) {
    if (number !== last + 1) continue; // the stream and the reply to a move both bring it
    story.insertAdjacentHTML("beforeend", html);
    story.lastElementChild.classList.add("new");
    last = number;
  }
  if (update.revision > revision) {
    revision = update.revision;
    document.title = update.title;
    fight.dataset.status = update.status;
    for (const fold of document.querySelectorAll("[data-load][open]")) "once" in fold.dataset ? (fold.open = false) : load(fold);
    for (const [id, html] of Object.entries(update.regions)) replace(document.getElementById(id), html);
  }
  if (following) story.scrollTop = story.scrollHeight;
}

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

// Names an input or button by what it means, since its place may change.
function meaning(element) {
  const within = (name) => element.closest(`[data-${name}]`)?.dataset[name];
  const label = element.closest("label")?.querySelector("span")?.textContent;
  return [within("seat"), within("control") ?? within("fold") ?? element.value, label, element.tagName].join("\n");
}

function replace(region, html) {
  if (!region || drawn[region.id] === html) return;
  drawn[region.id] = html;
  const inputs = () => [...region.querySelectorAll("input:not([type=hidden]), select:not([data-follows]), button, summary")];
  const folds = () => [...region.querySelectorAll("[data-fold]")];
  const before = new Map(inputs().map((each) => [meaning(each), each]));
  const open = new Set(folds().filter((each) => each.open && each.dataset.touched).map((each) => each.dataset.fold));
  const focused = region.contains(document.activeElement) && meaning(document.activeElement);

  region.innerHTML = html;
  for (const fold of folds().filter((each) => open.has(each.dataset.fold))) {
    fold.open = fold.dataset.touched = true;
  }
  for (const input of inputs()) {
    const old = before.get(meaning(input));
    if (old?.dataset.touched && input.type === "checkbox") input.checked = old.checked;
    else if (old?.dataset.touched && (!input.options || [...input.options].some((each) => each.value === old.value))) {
      input.value = old.value;
    }
    if (old?.dataset.touched) input.dataset.touched = true;
  }
  if (focused) (inputs().find((each) => meaning(each) === focused) ?? region)?.focus({ preventScroll: true });
}

fight.addEventListener("input", ({ target }) => (target.dataset.touched = true));
fight.addEventListener("click", ({ target }) => {
  const fold = target.closest("summary")?.parentElement;
  if (fold) fold.dataset.touched = true;
});

// A browser allows six connections to a site, so a hidden tab gives up its stream and polls for its title instead.
let stream, timer;
function connect() {
  stream?.close();
  clearTimeout(timer);
  if (document.hidden) {
    timer = setTimeout(() => poll().finally(connect), HIDDEN_POLL_MS);
    return;
  }
  stream = new EventSource(`${base}/live?after=${last}`);
  stream.onopen = () => (offline.hidden = true);
  stream.onmessage = (message) => apply(JSON.parse(message.data));
  stream.onerror = () => {
    offline.hidden = false;
    stream.close();
    timer = setTimeout(connect, RETRY_MS);
  };
}

async function poll() {
  const response = await fetch(`${base}/update?after=${last}`).catch(() => null);
  if (response?.ok) apply(await response.json());
}

// Resolves to the reason for a refusal, or to "".
async function send(url, body) {
  body.set("after", last);
  if (moves?.elements.csrf) body.set("csrf", moves.elements.csrf.value);
  if (body.get("phrase") === "") body.set("phrase", crypto.getRandomValues(new BigUint64Array(1))[0].toString(36));
  try {
    const response = await fetch(url, { method: "POST", body, headers: { Accept: "application/json" } });
    const reply = await response.json();
    if (!response.ok) return reply.error;
    if (url.endsWith("/move")) moves.querySelectorAll("[data-touched]").forEach((each) => delete each.dataset.touched);
    apply(reply);
    return "";
  } catch {
    return "The server cannot be reached. Send it again: a move never counts twice.";
  }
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
    if (moves.ariaBusy === "true") return;
    moves.ariaBusy = "true";
    const sent = emote.value;
    const url = event.submitter?.getAttribute("formaction") ?? moves.action;
    const refusal = await send(url, new URLSearchParams(new FormData(moves, event.submitter)));
    moves.ariaBusy = "false";
    const box = document.getElementById("refusal");
    box.textContent = refusal;
    if (refusal) box.scrollIntoView({ block: "nearest" });
    if (refusal || !url.endsWith("/move")) return;
    if (emote.value === sent) draft((emote.value = ""));
    if (event.submitter?.value === "typed") typed.value = "";
    story.scrollIntoView({ block: "nearest" }); // on a phone, the button may have been far below it
    story.scrollTop = story.scrollHeight;
  });
}

for (const form of document.querySelectorAll("form[data-live]")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const refusal = await send(form.action, new URLSearchParams(new FormData(form, event.submitter)));
    form.querySelector("output").textContent = refusal || (form.matches(".orders") ? "Saved." : "");
  });
}

function tick() {
  for (const clock of document.querySelectorAll("[data-left]")) {
    clock.dataset.due ??= Date.now() + clock.dataset.left * 1000;
    const left = Math.max(0, Math.round((clock.dataset.due - Date.now()) / 1000));
    const [hours, minutes] = [Math.floor(left / 3600), Math.floor(left / 60) % 60];
    clock.textContent = hours ? `${hours} h ${minutes} min` : `${minutes}:${String(left % 60).padStart(2, "0")}`;
  }
}
setInterval(tick, 500);

const entry = document.getElementById("own-entry");
const entryPage = entry && remembered(`entry/${entry.dataset.fight}`);
if (entryPage) Object.assign(entry, { href: entryPage, hidden: false });
if ("untaken" in fight.dataset) send(`${base}/answer`, new URLSearchParams());
story.scrollTop = story.scrollHeight;
document.addEventListener("visibilitychange", connect);
addEventListener("online", connect);
connect();
