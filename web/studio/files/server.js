// Calls to the studio's server.

/** @param {string} name @param {object} request @returns {Promise<any>} */
export async function call(name, request = {}) {
  const options = { method: "POST", body: JSON.stringify(request) };
  const response = await fetch(`api/${name}`, options).catch(() => {
    throw new Error("The studio has stopped, so nothing can be saved. Your edits are still here.");
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  const bytes = await response.arrayBuffer();
  try {
    // Saving would spoil letters that had to be guessed.
    return JSON.parse(new TextDecoder("utf-8", { fatal: name === "open" }).decode(bytes));
  } catch {
    throw new Error("This file isn't UTF-8; save it as UTF-8 in a text editor first.");
  }
}
