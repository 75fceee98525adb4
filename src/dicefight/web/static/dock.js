// Building a move. The server draws each step, and this saves a page load, and reads the move back as it is filled in.
import { get, morph, touch } from "./live.js";
import { remembered } from "./site.js";
import { page } from "./story.js";

const fight = document.getElementById("fight");
const offers = document.getElementById("offers");
const form = offers.closest("form");
const all = (selector, within = offers) => [...within.querySelectorAll(selector)];

export const step = () => form.elements.at?.value ?? "";
export const draft = (text) => remembered(`emote/${fight.dataset.draft}`, text);

export function draw(html) {
  morph(offers, html);
  restoreDraft();
  refresh();
}

function restoreDraft() {
  const { emote } = form.elements;
  if (!emote) return;
  emote.value ||= draft();
  touch(emote);
}

let asked = 0;
export async function goTo(wanted, { focus = true } = {}) {
  const request = ++asked;
  const reply = JSON.parse(await get(`${fight.dataset.base}/dock?${new URLSearchParams({ step: wanted })}`, page));
  if (request !== asked) return;
  if (reply.revision < Number(fight.dataset.revision)) return goTo(wanted, { focus });
  draw(reply.html);
  if (!focus) return;
  for (const each of all(".scrolls")) each.scrollTop = 0;
  (offers.querySelector("h3") ?? offers).focus({ preventScroll: true });
  // A keyboard that sprang up would cover the list.
  if (matchMedia("(pointer: fine)").matches) offers.querySelector(".search")?.focus({ preventScroll: true });
}

function refresh() {
  readBack();
  markCards();
  filter();
}

function valuesOf(argument) {
  const given = all("input, select", argument).filter((each) => each.value && (each.checked || !["radio", "checkbox"].includes(each.type)));
  return given.map((each) => each.dataset.says ?? each.selectedOptions?.[0].textContent ?? each.value);
}

function readBack() {
  const button = offers.querySelector(".send");
  if (!button) return;
  const parts = all("[data-argument]").map((argument) => {
    const { before, after, needed } = argument.dataset;
    const values = valuesOf(argument);
    if (values.length) return `${before} ${values.join(", ")} ${after}`;
    return needed ? `${before} (${needed}?)` : "";
  });
  button.firstElementChild.textContent = [button.dataset.verb, ...parts].join(" ").replace(/\s+/g, " ").trim();
}

const boxOf = (card) => all("[data-fighters] input").find((each) => each.dataset.says === card.dataset.fighter);

function markCards() {
  const choosing = Boolean(offers.querySelector("[data-fighters]"));
  for (const card of all(".card", fight)) {
    const box = boxOf(card);
    card.classList.toggle("picked", Boolean(box?.checked));
    card.classList.toggle("no-target", choosing && !box);
  }
}

function filter() {
  const words = offers.querySelector(".search")?.value.toLowerCase().split(/\s+/) ?? [];
  for (const button of all(".offer-list button")) button.hidden = !words.every((word) => button.textContent.toLowerCase().includes(word));
  for (const group of all(".offer-list section")) group.hidden = !group.querySelector("button:not([hidden])");
}

function fill(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

async function tapField(svg, clientX) {
  const { left, width } = svg.getBoundingClientRect();
  const [from, to] = [Number(svg.dataset.leftEdge), Number(svg.dataset.rightEdge)];
  const feet = Math.round(from + ((clientX - left) / width) * (to - from));
  const moving = offers.querySelector("[data-field-step]");
  if (moving) await goTo(moving.dataset.fieldStep);
  const input = offers.querySelector("[data-on-field]");
  if (!input) return;
  fill(input, Math.min(Math.max(feet, Number(input.min)), Number(input.max)));
  input.scrollIntoView({ block: "nearest" });
}

function showGoal(input) {
  const svg = offers.querySelector(".field-line svg");
  if (!svg) return;
  const { leftEdge, rightEdge } = svg.dataset;
  svg.querySelector(".goal").setAttribute("d", input.value ? `M${(400 * (input.value - leftEdge)) / (rightEdge - leftEdge)} 0v1000` : "");
}

fight.addEventListener("click", (event) => {
  const { target } = event;
  const card = target.closest(".card");
  if (card && offers.querySelector("[data-fighters]")) {
    event.preventDefault();
    if (event.detail < 2) boxOf(card)?.click();
  } else if (target.dataset.suggests) {
    fill(document.getElementById(target.dataset.suggests).querySelector("input"), target.textContent);
  } else if (target.closest(".field-line svg")) {
    tapField(target.closest("svg"), event.clientX).catch(() => {});
  }
});

offers.addEventListener("input", ({ target }) => {
  if (target.name === "emote") draft(target.value);
  if ("onField" in target.dataset) showGoal(target);
  refresh();
});

offers.addEventListener("keydown", (event) => {
  if (event.key === "Escape") offers.querySelector("[data-back]")?.click();
  if (event.key === "Enter" && event.target.matches(".search")) {
    event.preventDefault();
    const found = all(".offer-list button:not([hidden]):enabled");
    const named = found.find((each) => each.firstElementChild.textContent.toLowerCase().includes(event.target.value.toLowerCase()));
    (named ?? found[0])?.click();
  }
});

restoreDraft();
refresh();
