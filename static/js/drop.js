// Lets a file be dropped in place of being chosen.

/**
 * @param {HTMLElement} area
 * @param {HTMLInputElement} input gets the dropped files, and then a change event
 */
export function acceptDrops(area, input) {
  area.addEventListener("dragover", (event) => {
    event.preventDefault();
    area.classList.add("over");
  });
  area.addEventListener("dragleave", () => area.classList.remove("over"));
  area.addEventListener("drop", (event) => {
    event.preventDefault();
    area.classList.remove("over");
    input.files = event.dataTransfer?.files ?? null;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}
