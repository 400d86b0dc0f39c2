// Lists that narrow the gallery or the grid to the images with some value of a field.
import { get } from "./api.js";
import { el } from "./dom.js";
import { count } from "./format.js";

/** @typedef {{name: string, origin: string, values: {value: string, images: number}[] | null}} Field */

/** @returns {Promise<Field[]>} */
export async function getFields() {
  return (await get("/fields")).fields;
}

/**
 * Makes a list, named "field", for each field that tells images apart. Its values are the API's NAME=VALUE.
 * @param {Field[]} fields
 * @returns {HTMLLabelElement[]}
 */
export function fieldFilters(fields) {
  return fields
    .filter(({ values }) => values && values.length > 1)
    .map(({ name, values }) => {
      const options = (values ?? []).map(({ value, images }) =>
        el("option", { value: `${name}=${value}` }, `${value || "None"} (${count(images)})`),
      );
      const select = el("select", { name: "field" }, el("option", { value: "" }, "Any"), options);
      return el("label", { class: "field" }, el("span", { class: "small" }, name), select);
    });
}
