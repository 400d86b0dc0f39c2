/**
 * Reads a list with a name a line, or all on one line with commas. A name in double quotes keeps its commas.
 * @param {string} text
 * @returns {string[]}
 */
export function names(text) {
  const list = text.trim();
  const parts = list.includes("\n") ? list.split("\n") : (list.match(/\s*"[^"]*"\s*(?=,|$)|[^,\t]+/g) ?? []);
  return parts
    .map((part) =>
      part
        .trim()
        .replace(/,$/, "")
        .replace(/^"([^"]*)"$/, "$1"),
    )
    .filter(Boolean);
}
