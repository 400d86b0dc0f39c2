// Lets a file be dropped in place of being chosen.

/**
 * @param {HTMLElement} area
 * @param {HTMLInputElement} input gets the dropped files, and then a change event
 */
export function acceptDrops(area, input) {
  const announce = () => input.dispatchEvent(new Event("change", { bubbles: true }));
  // On a slow connection, a file can be chosen before the page's script has arrived.
  if (input.files?.length) setTimeout(announce);
  area.addEventListener("dragover", (event) => {
    event.preventDefault();
    area.classList.add("over");
  });
  area.addEventListener("dragleave", () => area.classList.remove("over"));
  area.addEventListener("drop", (event) => {
    event.preventDefault();
    area.classList.remove("over");
    input.files = event.dataTransfer?.files ?? null;
    announce();
  });
}
