// Files' paths. The folder's own are relative to it, and shipped ones are absolute.

export const isShipped = (/** @type {string} */ path) => path.startsWith("/");
export const stem = (/** @type {string} */ path) => path.replace(/^.*\/|\.json$/g, "");
export const folderOf = (/** @type {string} */ path) => path.replace(/[^/]*$/, "");
