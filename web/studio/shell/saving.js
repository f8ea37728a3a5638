// Saving a file, and what the user is offered when that can't be done.
import { element, fill } from "#shared/dom.js";
import { readFolder, reloadDoc, saveDoc } from "#studio/files/folder.js";
import { isShipped, stem } from "#studio/files/paths.js";
import { commitText, hasUncommittedText } from "#studio/forms/refill.js";
import { button, hint, openDialog, row } from "#studio/forms/widgets.js";
import { saveCopy } from "#studio/shell/new_files.js";

/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Open } from "#studio/shell/new_files.js" */

/** @param {Doc} doc @param {Open} open */
export async function save(doc, open) {
  commitText();
  const offer = await saveDoc(doc).then(
    (saved) => (saved ? undefined : () => offerReload(doc, open)),
    (error) => () => offerDownload(doc, error),
  );
  if (!document.querySelector("dialog[open]")) offer?.(); // a double click saves twice
  await readFolder().catch(() => undefined);
}

/** A studio that is started again has another address, so it can't take over. @param {Doc} doc @param {unknown} error */
function offerDownload(doc, error) {
  const href = URL.createObjectURL(new Blob([doc.text], { type: "application/json" }));
  const link = element("a", { href, download: `${stem(doc.path)}.json` });
  openDialog(
    `${doc.path} was not saved`,
    hint(error instanceof Error ? error.message : ""),
    row(button("Download it", () => link.click(), { class: "primary" })),
  ).addEventListener("close", () => URL.revokeObjectURL(href));
}

/** @param {Doc} doc @param {Open} open */
function offerReload(doc, open) {
  const fault = element("p", { class: "bad", role: "alert" });
  const keep = () => {
    box.close();
    saveCopy(doc, open);
  };
  const reload = () =>
    reloadDoc(doc).then(
      () => box.close(),
      (error) => fill(fault, `${error.message}\nYour edits are kept.`),
    );
  const box = openDialog(
    `${doc.path} has changed on disk`,
    hint("Something else wrote it after you opened it, so it was not overwritten."),
    fault,
    row(
      button("Save mine as a copy", keep, { class: "primary" }),
      button("Drop mine and load it", reload),
    ),
  );
}

/** In a few words, how the page's version stands to the disk's. @param {Doc} doc */
export function saveStatus(doc) {
  if (isShipped(doc.path)) return "shipped: make a copy to change it";
  const edited = (doc.dirty || hasUncommittedText()) && "edited";
  const disk = {
    "": "",
    changed: "changed on disk",
    unreadable: "broken on disk",
    missing: "gone from the disk",
  }[doc.onDisk];
  return [edited, disk].filter(Boolean).join("; ") || "saved";
}
