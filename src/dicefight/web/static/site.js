// What every page has: copy buttons, times in the reader's own zone, and asking before something that cannot be undone.

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
  if (button?.dataset.copy === undefined) return;

  const source = button.parentElement.querySelector("input, textarea");
  source.select();
  // The clipboard API is missing on plain HTTP, which is how a home network is served.
  if (navigator.clipboard) await navigator.clipboard.writeText(source.value);
  else document.execCommand("copy");
  button.dataset.copy ||= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.copy), 2000);
});

// The second tap of a double tap would land on whatever has taken the first one's place.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || event.target.closest("button")?.type !== "submit") return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

// Puts times, and the forms that take them, into the reader's own zone.
export function localise(within) {
  const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  for (const time of within.querySelectorAll("time[datetime]")) time.textContent = format.format(new Date(time.dateTime));
  for (const input of within.querySelectorAll("[data-zone]")) input.defaultValue ||= format.resolvedOptions().timeZone;
  for (const input of within.querySelectorAll("[data-utc]")) {
    const moment = new Date(`${input.defaultValue}Z`);
    input.defaultValue = new Date(moment - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  }
}
localise(document);

// Reads, or with a text writes. Storage can be switched off, and the pages work without it.
export function remembered(key, text, storage = "localStorage") {
  try {
    if (text === undefined) return window[storage].getItem(key) ?? "";
    return text ? window[storage].setItem(key, text) : window[storage].removeItem(key);
  } catch {
    return "";
  }
}
