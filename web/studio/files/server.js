// Calls to the studio's server.

const STOPPED = "The studio has stopped, so nothing can be saved. Your edits are still here.";

/** @param {string} name @param {object} request @returns {Promise<any>} */
export async function call(name, request = {}) {
  const options = { method: "POST", body: JSON.stringify(request) };
  const response = await fetch(`api/${name}`, options).catch(() => {
    throw new Error(STOPPED);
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

/**
 * A call that blocks, for an edit that needs the answer: no other edit or save may come between
 * its halves.
 * @param {string} name @param {object} request @returns {any}
 */
export function callNow(name, request) {
  const exchange = new XMLHttpRequest();
  exchange.open("POST", `api/${name}`, false);
  try {
    exchange.send(JSON.stringify(request));
  } catch {
    throw new Error(STOPPED);
  }
  if (exchange.status !== 200) throw new Error(exchange.responseText.trim());
  return JSON.parse(exchange.responseText);
}
