// The page's side of the service worker: installing it, and moving to a new version.

import { HOME } from "./downloads.js";
import { remark } from "./status.js";
import { _ } from "./words.js";

const workers = navigator.serviceWorker;
const SCRIPT = `${HOME}service-worker.js`;

/** Whether the page will open without a network. */
export async function keepOffline() {
  if (!workers) {
    if (isSecureContext) remark(_("This page will not work offline in this browser window."));
    else remark(_("This page will not work offline: that needs HTTPS."));
    return false;
  }
  try {
    const registration = await workers.register(SCRIPT);
    if (!registration.active) {
      await reaches(registration.installing ?? registration.waiting, "activated");
    }
    watchForNewVersion(registration);
    // An app on the home screen is granted this unasked. A tab might ask the player.
    if (matchMedia("(display-mode: standalone)").matches) navigator.storage?.persist();
    return true;
  } catch (error) {
    console.warn(error);
    remark(_("This page could not be saved for offline use. Reload it to try again."));
    return false;
  }
}

/** @param {ServiceWorker | null} worker @param {ServiceWorkerState} state */
function reaches(worker, state) {
  return new Promise((resolve, reject) => {
    const fail = () => reject(new Error("The service worker did not install."));
    if (!worker) return fail();
    worker.addEventListener("statechange", () => {
      if (worker.state === state) resolve(state);
      if (worker.state === "redundant") fail();
    });
  });
}

/** @param {ServiceWorkerRegistration} registration */
function watchForNewVersion(registration) {
  const announce = () => remark(_("A new version is ready. Reload to use it; your games stay."));
  const follow = () => reaches(registration.installing, "installed").then(announce, console.warn);
  registration.onupdatefound = follow;
  if (registration.installing) follow();
  if (registration.waiting) announce();
  // An app on a phone can stay open for weeks, and browsers look only when a page loads.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && navigator.onLine) registration.update().catch(console.warn);
  });
}

/** A waiting version takes over when a page opens, not mid-turn, and in all tabs at once. */
export async function takeNewVersion() {
  if (!workers) return;
  let previous = workers.controller;
  workers.addEventListener("controllerchange", () => {
    if (previous?.scriptURL === SCRIPT) location.reload();
    previous = workers.controller;
  });
  const registration = await workers.getRegistration(HOME).catch(console.warn);
  if (registration && registration.scope === HOME) registration.waiting?.postMessage("take over");
}
