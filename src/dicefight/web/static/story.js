// The story: passages arrive whole, and the last one is drawn again for as long as it goes on.
import { getPage, morph } from "./live.js";

const fight = document.getElementById("fight");
const story = document.getElementById("story");
const isEarlier = "earlier" in fight.dataset; // a page of the story's past, which nothing is added to
export const page = fight.dataset.base + (isEarlier ? location.search : "");

let after = Number(fight.dataset.after);
let following = !isEarlier && !location.hash.startsWith("#entry-");

// The entry after which the server is to go on.
export const resumeAfter = () => after;

export function showLatest() {
  following = !isEarlier;
  keepUp();
}

function keepUp() {
  if (following) story.scrollTop = story.scrollHeight;
}

export function tell(update) {
  for (const [number, html] of isEarlier ? [] : update.entries) {
    if (number <= after) continue; // the stream and the reply to a move both bring it
    const fresh = document.createRange().createContextualFragment(html).firstElementChild;
    const old = document.getElementById(fresh.id);
    if (old) morph(old, fresh);
    else story.append(fresh);
    (old ?? fresh).classList.add("new");
  }
  after = Math.max(after, update.after ?? 0);
  keepUp();
}

// Draws it all again, after something in it was hidden, shown or taken back.
export async function retell() {
  const fresh = await getPage(page);
  const { dataset } = fresh.getElementById("fight");
  morph(story, fresh.getElementById("story"));
  fight.dataset.edition = dataset.edition;
  after = Number(dataset.after);
  keepUp();
}

// The story's box changes size with the moves under it, which is no scrolling of the reader's.
let height = story.clientHeight;
story.addEventListener("scroll", () => {
  if (story.clientHeight === height) following = !isEarlier && story.scrollHeight - story.scrollTop - height < 60;
});
new ResizeObserver(() => {
  height = story.clientHeight;
  keepUp();
}).observe(story);
