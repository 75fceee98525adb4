// Picking from a catalogue by search. What is picked goes into a list that can also be typed in.

const MOST_SHOWN = 30;
const catalogues = new Map();
const plain = (text) => text.toLowerCase().replace(/['’]/g, "").replace(/\b(arm|col|fav|splend)or\b/g, "$1our").trim();
const element = (tag, values) => Object.assign(document.createElement(tag), values);

function catalogue(url) {
  if (!catalogues.has(url)) {
    const loading = fetch(url).then((response) => (response.ok ? response.json() : Promise.reject()));
    loading.catch(() => catalogues.delete(url));
    catalogues.set(url, loading);
  }
  return catalogues.get(url);
}

// Lower is better: the whole name, the name's start, words of the name, the phrase in the summary, and words anywhere.
function rank(entry, query) {
  const [name, summary, words] = [plain(entry.name), plain(entry.summary), query.split(/\s+/)];
  return [
    name === query,
    name.startsWith(query),
    words.every((word) => name.includes(word)),
    summary.includes(query),
    words.every((word) => `${name} ${summary}`.includes(word)),
  ].indexOf(true);
}

async function search(picker) {
  const status = picker.querySelector("[role=status]");
  let entries;
  try {
    entries = await catalogue(picker.dataset.catalogue);
  } catch {
    status.textContent = "The catalogue cannot be loaded. You can still type names into the list.";
    return;
  }
  const query = plain(picker.querySelector("input").value);
  const ranked = query ? entries.map((entry) => [rank(entry, query), entry]).filter(([place]) => place >= 0) : [];
  const shown = ranked.sort(([one], [other]) => one - other).slice(0, MOST_SHOWN);
  picker.querySelector("ul").replaceChildren(
    ...shown.map(([, entry]) => {
      const button = element("button", { type: "button", value: entry.name, textContent: entry.name });
      button.append(element("small", { textContent: entry.summary }));
      const item = element("li");
      item.append(button);
      return item;
    }),
  );
  const more = ranked.length - shown.length;
  status.textContent = !query ? "" : !ranked.length ? "Nothing fits." : more ? `${more} more fit. Type more.` : "";
}

function pick(picker, button) {
  const list = picker.closest("form").elements[picker.dataset.into];
  const items = list.value.split(",").map((item) => item.trim()).filter(Boolean);
  const name = button.value.replace(/\s*,\s*/g, " "); // a comma would end the item, and names are compared without it
  const at = items.findIndex((item) => plain(item.replace(/ x\d+$/, "")) === plain(name));
  if (at < 0) items.push(name);
  else if ("counted" in picker.dataset) items[at] = `${name} x${Number(items[at].match(/ x(\d+)$/)?.[1] ?? 1) + 1}`;
  list.value = items.join(", ");
  list.dispatchEvent(new Event("change", { bubbles: true }));
  picker.querySelector("ul").replaceChildren();
  picker.querySelector("[role=status]").textContent = `Added ${button.value}: ${button.querySelector("small").textContent}`;
  picker.querySelector("input").value = "";
  picker.querySelector("input").focus();
}

document.addEventListener("input", ({ target }) => {
  if (target.matches(".picker input")) search(target.closest(".picker"));
});

// The second tap of a double tap would land on whatever was under the list.
let pickedAt = 0;
document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest(".picker button");
    if (button) {
      pickedAt = event.timeStamp;
      pick(button.closest(".picker"), button);
    } else if (event.detail > 1 && event.timeStamp - pickedAt < 500) {
      event.preventDefault();
    }
  },
  { capture: true },
);

document.addEventListener("keydown", async (event) => {
  if (event.key !== "Enter" || !event.target.matches(".picker input")) return;
  event.preventDefault(); // it would start the fight
  const picker = event.target.closest(".picker");
  await search(picker);
  if (picker.querySelector("button")) pick(picker, picker.querySelector("button"));
});
