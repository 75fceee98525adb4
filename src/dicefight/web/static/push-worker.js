// Shows a pushed "Your move", and opens the fight when it is pressed.

self.addEventListener("push", (event) => {
  const { fight, title, body } = event.data.json();
  event.waitUntil(self.registration.showNotification(title, { body, tag: fight, renotify: true, icon: "/static/d20.svg" }));
});

async function open(fight) {
  const path = (await (await caches.match(`/notified/${fight}`))?.text()) ?? `/f/${fight}`;
  const tabs = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const tab = tabs.find((each) => new URL(each.url).pathname === path);
  return tab ? tab.focus() : clients.openWindow(path);
}

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.tag));
});
