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
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 2000);
});

export function localTimes(within = document) {
  const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  for (const time of within.querySelectorAll("time[datetime]")) time.textContent = format.format(new Date(time.dateTime));
}
localTimes();

// Reads, or with a text writes. Storage can be switched off, and the pages work without it.
export function remembered(key, text) {
  try {
    if (text === undefined) return localStorage.getItem(key) ?? "";
    return text ? localStorage.setItem(key, text) : localStorage.removeItem(key);
  } catch {
    return "";
  }
}
