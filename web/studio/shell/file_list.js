// The list of files at the left of the page.
import { element } from "#shared/dom.js";
import { docs, listing, unsaved } from "#studio/files/folder.js";
import { isShipped, stem } from "#studio/files/paths.js";
import { button, hint, row, signButton } from "#studio/forms/widgets.js";
import { newBrain, newLevel } from "#studio/shell/new_files.js";

/** @import { Child } from "#shared/dom.js" */
/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Open } from "#studio/shell/new_files.js" */

let shippedShown = false;

/** The folder's files. One with unsaved edits stays, whatever has become of it on disk. */
function ownFiles() {
  const edited = unsaved().map(({ path, kind }) => ({ path, kind }));
  const files = new Map([...listing.files, ...edited].map((file) => [file.path, file]));
  return [...files.values()];
}

/** @param {Doc | undefined} current @param {Open} open @returns {Child[]} */
export function fileList(current, open) {
  /** @param {{path: string, kind: string}[]} files @param {string} kind */
  const buttons = (files, kind) =>
    files
      .filter((file) => file.kind === kind)
      .map(({ path }) =>
        button(isShipped(path) ? stem(path) : path.replace(/\.json$/, ""), () => open(path, kind), {
          class: `file cut ${docs.get(path)?.dirty ? "dirty" : ""}`,
          title: path,
          "aria-current": `${current?.path === path}`,
        }),
      );
  const heading = (/** @type {string} */ text, /** @type {HTMLElement[]} */ ...more) =>
    row(element("h2", { class: "grow" }, text), ...more);
  const own = ownFiles();
  const broken = buttons(own, "unreadable");
  const shipped = element(
    "details",
    { open: shippedShown, ontoggle: ({ target }) => (shippedShown = target.open) },
    element("summary", {}, "Shipped"),
    heading("Levels"),
    ...buttons(listing.shipped, "scenario"),
    heading("Brains"),
    ...buttons(listing.shipped, "brain"),
  );
  return [
    heading(
      "Levels",
      signButton("+", "New level", () => newLevel(open)),
    ),
    ...buttons(own, "scenario"),
    heading(
      "Brains",
      signButton("+", "New brain", () => newBrain(open)),
    ),
    ...buttons(own, "brain"),
    ...(broken.length ? [heading("Can't be read"), ...broken] : []),
    listing.cut && hint("The folder has more files than are listed."),
    shipped,
  ];
}
