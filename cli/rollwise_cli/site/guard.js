// The build puts this in the page's head. It has to run when no other script has arrived.
{
  /** Milliseconds after which a page that is still not whole counts as cut off. */
  const STALLED = 15_000;
  const marks = document.documentElement.classList;
  let hasFailed = false;
  const timer = setTimeout(() => marks.add("cut-off"), STALLED);

  /** @param {Event} event */
  const onError = ({ target }) => {
    if (target instanceof Element && target.matches("script, link[rel=stylesheet]")) {
      hasFailed = true;
      marks.add("cut-off");
    }
  };
  addEventListener("error", onError, { capture: true });
  addEventListener("load", () => {
    clearTimeout(timer);
    marks.toggle("cut-off", hasFailed);
  });
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.matches("#cut-off button")) location.reload();
  });
}
