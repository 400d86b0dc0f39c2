// The download of the model. It is fetched first, so that the page can show a wait or a refusal.
import { el, find, toast } from "../dom.js";

const button = find("#save-model", HTMLButtonElement);

async function download() {
  const response = await fetch("/api/v1/model");
  if (!response.ok) throw new Error(`The model cannot be saved: ${(await response.json()).message}.`);
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download: button.dataset.fileName }).click();
  URL.revokeObjectURL(href);
}

button.addEventListener("click", async () => {
  const label = button.textContent;
  button.disabled = true;
  button.textContent = "Preparing…";
  await download().catch((error) => toast(error.message, "warn"));
  button.textContent = label;
  button.disabled = false;
  button.focus();
});
