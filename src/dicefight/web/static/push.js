// The "Notify me" button, for an account or for one seat.

const form = document.querySelector("[data-push]");
const [button, output] = [form.querySelector("button"), form.querySelector("output")];
const fight = form.dataset.push;
// The server keeps no seat's link, so the worker finds it here when a notification is pressed.
const note = `/notified/${fight}`;

async function post(values) {
  const body = new URLSearchParams([...new FormData(form), ...Object.entries(values)]);
  const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" } });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

async function pushManager() {
  const registration = await navigator.serviceWorker.register("/static/push-worker.js");
  while (!registration.active) await new Promise((done) => setTimeout(done, 100));
  return registration.pushManager;
}

async function turnOn(notes) {
  if ((await Notification.requestPermission()) !== "granted") throw new Error("Your browser is set to block notifications from this site.");
  const { key } = await post({});
  const subscription = await (await pushManager()).subscribe({ userVisibleOnly: true, applicationServerKey: key });
  await post({ endpoint: subscription.endpoint, ...subscription.toJSON().keys });
  await notes.put(note, new Response(location.pathname));
}

async function turnOff(notes) {
  const subscription = await (await pushManager()).getSubscription();
  if (subscription) await post({ endpoint: subscription.endpoint });
  await notes.delete(note);
}

if ("serviceWorker" in navigator && "PushManager" in window) {
  const notes = await caches.open("dicefight");
  const label = async () => (button.textContent = (await notes.match(note)) ? "Stop notifying me" : "Notify me");
  await label();
  button.disabled = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const change = (await notes.match(note)) ? turnOff : turnOn;
    output.textContent = await change(notes).then(() => "Saved.", (error) => error.message);
    await label();
  });
} else {
  output.textContent = isSecureContext
    ? "This browser cannot be notified. On an iPhone, add the site to the home screen first."
    : "Notifications need the site to be served over HTTPS.";
}
