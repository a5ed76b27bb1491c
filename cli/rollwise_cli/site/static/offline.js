// The page's side of the service worker: installing it, and moving to a new version.

import { HOME } from "./downloads.js";

const workers = navigator.serviceWorker;

/** Whether the page will open without a network. `remark` hears what the player should know. */
export async function keepOffline(remark) {
  if (!workers) {
    const cause = isSecureContext ? "this browser window cannot keep it" : "that needs HTTPS";
    remark(`This page will not work offline: ${cause}.`);
    return false;
  }
  try {
    const registration = await workers.register(`${HOME}service-worker.js`);
    if (!registration.active) {
      await reaches(registration.installing ?? registration.waiting, "activated");
    }
    watchForNewVersion(registration, remark);
    // An app on the home screen is granted this unasked. A tab might ask the player.
    if (matchMedia("(display-mode: standalone)").matches) navigator.storage?.persist();
    return true;
  } catch (error) {
    console.warn(error);
    remark("This page could not be saved for offline use. Reload it to try again.");
    return false;
  }
}

function reaches(worker, state) {
  return new Promise((resolve, reject) => {
    worker.addEventListener("statechange", () => {
      if (worker.state === state) resolve();
      if (worker.state === "redundant") reject(new Error("The service worker did not install."));
    });
  });
}

function watchForNewVersion(registration, remark) {
  const announce = () => remark("A new version is ready. Reload to use it; your games stay.");
  const follow = () => reaches(registration.installing, "installed").then(announce, console.warn);
  registration.onupdatefound = follow;
  if (registration.installing) follow();
  if (registration.waiting) announce();
  // An app on a phone can stay open for weeks, and browsers look only when a page loads.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && navigator.onLine) registration.update().catch(console.warn);
  });
}

/** A version that is waiting takes over when a page opens, not mid-turn, and in all tabs at once. */
export async function takeNewVersion() {
  if (!workers) return;
  let previous = workers.controller;
  workers.addEventListener("controllerchange", () => {
    const isOurs = (worker) => worker?.scriptURL === `${HOME}service-worker.js`;
    if (isOurs(previous)) location.reload();
    previous = workers.controller;
  });
  const registration = await workers.getRegistration(HOME).catch(console.warn);
  if (registration?.scope === HOME) registration.waiting?.postMessage("take over");
}
