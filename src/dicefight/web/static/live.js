// Keeps a page up to date: one connection that mends itself, and morphing that leaves alone whatever is half done.
import { localise } from "./site.js";
import { Idiomorph } from "./vendor/idiomorph-0.8.0.js";

const HIDDEN_POLL_MS = 10_000;
const RETRY_MS = 2_000;
const ANSWER_MS = 10_000; // for which a form that has been sent is waited for

// Inputs that the reader has changed, and folds that they have opened or closed.
const touched = new WeakSet();
const inputsOf = (within) => [...within.querySelectorAll("input, select, textarea")];
document.addEventListener("input", ({ target }) => touched.add(target));
document.addEventListener("click", ({ target }) => {
  const fold = target.closest("summary")?.parentElement;
  if (fold) touched.add(fold);
});
// On a slow connection, typing can begin before this script has come.
for (const input of document.querySelectorAll("input, textarea")) {
  const changed = ["checkbox", "radio"].includes(input.type) ? input.checked !== input.defaultChecked : input.value !== input.defaultValue;
  if (changed) touched.add(input);
}
for (const form of document.querySelectorAll("form[data-sent]")) {
  for (const input of inputsOf(form)) if (input.type !== "hidden") touched.add(input);
  for (const fold of document.querySelectorAll("details[open]")) if (fold.contains(form) || form.contains(fold)) touched.add(fold);
}

export const touch = (input) => touched.add(input);

// Lets a form that has been sent follow the server again.
export function forget(form) {
  for (const each of [...inputsOf(form), ...form.querySelectorAll("details")]) touched.delete(each);
}

// An edit keeps the revision that it was begun from, so that the server can tell that it is stale.
function isKept(node) {
  if (node.name === "revision") return inputsOf(node.form).some((each) => touched.has(each));
  return node.name === "once" || touched.has(node);
}

function carryOver(old, fresh) {
  if (old.tagName === "DETAILS") fresh.open = old.open;
  else if (["checkbox", "radio"].includes(old.type)) fresh.checked = old.checked;
  else if (old.tagName === "INPUT") fresh.setAttribute("value", old.value);
  else if (!old.options || [...fresh.options].some((each) => each.value === old.value)) fresh.value = old.value;
}

const callbacks = {
  beforeNodeMorphed(old, fresh) {
    if (old.tagName === "OUTPUT") return false;
    if (old.dataset && old.name === fresh.name && isKept(old)) carryOver(old, fresh);
    else touched.delete(old);
  },
};

// Makes a region's content that of `fresh`, which is HTML or an element.
export function morph(region, fresh) {
  if (typeof fresh === "string") fresh = Object.assign(document.createElement("div"), { innerHTML: fresh });
  localise(fresh);
  // A refusal stays in its form. It is taken out meanwhile, so that nothing else is morphed into its place.
  const refusals = [...region.querySelectorAll("form > .problems")].map((box) => [box.parentElement, box]);
  for (const [, box] of refusals) box.remove();
  const hadFocus = region.contains(document.activeElement);
  Idiomorph.morph(region, [...fresh.childNodes], { morphStyle: "innerHTML", callbacks });
  for (const [form, box] of refusals) form.prepend(box);
  if (hadFocus && !region.contains(document.activeElement)) region.focus({ preventScroll: true });
}

class Unreachable extends Error {}

// Fetches the text of something of this page's own, or throws. If its reader may no longer see it, the page goes, to say why.
export async function get(url, page) {
  const response = await fetch(url).catch(() => null);
  if (response?.redirected || [401, 403, 404].includes(response?.status)) open(page);
  const text = response?.ok && !response.redirected && (await response.text().catch(() => ""));
  if (!text) throw new Unreachable();
  return text;
}

export async function getPage(url) {
  return new DOMParser().parseFromString(await get(url, url), "text/html");
}

// A form that removes what the page shows is heard of on the stream, perhaps before its own answer has come.
let sentAt = 0;
addEventListener("submit", (event) => {
  if (!event.defaultPrevented) sentAt = Date.now();
});

// Loads a page afresh. A reload would send a refused form again, and an address with a fragment would only scroll.
export function open(page) {
  if (Date.now() - sentAt < ANSWER_MS) return;
  history.replaceState(null, "", page);
  location.replace(page);
}

export const isOnline = () => document.getElementById("offline").hidden;

// Follows the stream at `address()`, and gives each message to `receive`. `catchUp` asks once, without a stream.
// A browser allows six connections to a site, so a hidden tab gives up its stream, and polls if it `pollsWhileHidden`.
export function keepLive({ address, receive, catchUp, pollsWhileHidden = false }) {
  let stream, timer;
  const showOnline = (online) => (document.getElementById("offline").hidden = online);

  function pause(milliseconds) {
    stream?.close();
    clearTimeout(timer);
    timer = setTimeout(() => catchUp().catch(() => {}).then(connect), milliseconds);
  }

  function fail(cause) {
    if (cause instanceof Error && !(cause instanceof Unreachable)) reportError(cause);
    showOnline(false);
    pause(RETRY_MS);
  }

  function connect() {
    stream?.close();
    clearTimeout(timer);
    if (document.hidden) return pollsWhileHidden && pause(HIDDEN_POLL_MS);
    stream = new EventSource(address());
    stream.onmessage = ({ data }) => receive(data).then(() => showOnline(true), fail);
    stream.onerror = fail;
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("offline", fail);
  addEventListener("pageshow", ({ persisted }) => persisted && connect());
  connect();
}
