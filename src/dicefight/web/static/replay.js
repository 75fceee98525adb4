// Steps through a replay without a page load, by its buttons, its slider or the arrow keys.

const part = (selector) => document.querySelector(`#replay ${selector}`);
let wanted;

async function show(query) {
  wanted = query;
  const page = new DOMParser().parseFromString(await (await fetch(query)).text(), "text/html");
  if (wanted !== query) return;
  const focused = ["[rel=prev]", "[rel=next]", "[name=step]"].find((each) => document.activeElement.matches(each));
  document.getElementById("replay").replaceWith(page.getElementById("replay"));
  history.replaceState(null, "", query);
  if (focused) part(focused).focus({ preventScroll: true });
  showLatest();
}

const showLatest = () => (part("#story").scrollTop = part("#story").scrollHeight);

document.addEventListener("click", (event) => {
  if (!event.target.matches(".stepper a")) return;
  event.preventDefault();
  show(event.target.search);
});
document.addEventListener("change", ({ target }) => show(`?step=${target.value}`));
document.addEventListener("keydown", ({ key, target, altKey }) => {
  const way = { ArrowLeft: "prev", ArrowRight: "next" }[key];
  if (way && !altKey && !target.matches("input")) show(part(`[rel=${way}]`).search);
});
showLatest();
