// The page around the editors: the list of files, the top bar, the problems and the keys.
import { byId, element, fill, isTyping } from "#shared/dom.js";
import { BrainEditor } from "#studio/brain/editor.js";
import { events } from "#studio/files/doc.js";
import { docs, listing, openDoc, readFolder, unsaved } from "#studio/files/folder.js";
import { isShipped, stem } from "#studio/files/paths.js";
import { refill } from "#studio/forms/refill.js";
import { button, guarded, hint, openDialog, row, signButton } from "#studio/forms/widgets.js";
import { LevelEditor } from "#studio/level/editor.js";
import { newBrain, newLevel, saveCopy, saveVariant } from "#studio/shell/new_files.js";
import { play, setup, setupControls, test } from "#studio/shell/trials.js";

/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Listed } from "#studio/files/folder.js" */

const CHECK_MILLISECONDS = 120; // after the last edit

const part = (/** @type {string} */ id) => byId(id, HTMLElement);
/** @type {WeakMap<Doc, BrainEditor | LevelEditor>} */
const editors = new WeakMap();
/** @type {BrainEditor | LevelEditor | undefined} */
let editor;
let checkTimer = 0;

/** @param {string} path @param {string} kind */
async function open(path, kind) {
  const doc = await openDoc(path, kind);
  editor = editors.get(doc) ?? new (kind === "brain" ? BrainEditor : LevelEditor)(doc, open);
  editors.set(doc, editor);
  if (kind === "scenario") setup.scenario = path;
  fill(part("stage"), editor.stage);
  fill(part("panel"), editor.panel);
  part("result").hidden = true;
  renderFrame();
  await check();
}

async function check() {
  const checked = editor;
  document.body.ariaBusy = "true";
  const timer = checkTimer;
  await checked?.check(setup.scenario);
  if (checked !== editor) return;
  renderFrame();
  await editor?.render();
  if (timer === checkTimer) document.body.ariaBusy = "false";
}

function checkSoon() {
  document.body.ariaBusy = "true";
  clearTimeout(checkTimer);
  checkTimer = setTimeout(() => void guarded(check), CHECK_MILLISECONDS);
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

/** @param {Doc} doc */
async function save(doc) {
  try {
    if (!doc.dirty || (await doc.save())) return;
  } catch (error) {
    offerDownload(doc, error);
    return;
  }
  const keep = () => {
    box.close();
    saveCopy(doc, open);
  };
  const reload = () => {
    box.close();
    docs.delete(doc.path);
    return open(doc.path, doc.kind);
  };
  const box = openDialog(
    `${doc.path} has changed on disk`,
    hint("Something else wrote it after you opened it, so it was not overwritten."),
    row(
      button("Save mine as a copy", keep, { class: "primary" }),
      button("Drop mine and load it", reload),
    ),
  );
}

/** @param {Listed} file */
function fileButton({ path, kind }) {
  const name = isShipped(path) ? stem(path) : path.replace(/\.json$/, "");
  const look = `file cut ${docs.get(path)?.dirty ? "dirty" : ""}`;
  return button(name, () => open(path, kind), {
    class: look,
    title: path,
    "aria-current": `${editor?.doc.path === path}`,
  });
}

let shippedShown = false;

function fileList() {
  const of = (/** @type {Listed[]} */ files, /** @type {string} */ kind) =>
    files.filter((file) => file.kind === kind).map(fileButton);
  const heading = (/** @type {string} */ text, /** @type {HTMLElement[]} */ ...more) =>
    row(element("h2", { class: "grow" }, text), ...more);
  const broken = of(listing.files, "unreadable");
  const ontoggle = () => (shippedShown = shipped.open);
  const shipped = element(
    "details",
    { open: shippedShown, ontoggle },
    element("summary", {}, "Shipped"),
  );
  shipped.append(
    heading("Levels"),
    ...of(listing.shipped, "scenario"),
    heading("Brains"),
    ...of(listing.shipped, "brain"),
  );
  return [
    heading(
      "Levels",
      signButton("+", "New level", () => newLevel(open)),
    ),
    ...of(listing.files, "scenario"),
    heading(
      "Brains",
      signButton("+", "New brain", () => newBrain(open)),
    ),
    ...of(listing.files, "brain"),
    ...(broken.length ? [heading("Can't be read"), ...broken] : []),
    listing.cut && hint("The folder has more files than are listed."),
    shipped,
  ];
}

/** @param {Doc} doc */
function topBar(doc) {
  const shipped = isShipped(doc.path);
  return [
    element("h1", { class: "cut" }, stem(doc.path)),
    element(
      "span",
      { class: "dim grow cut", role: "status" },
      shipped ? "shipped: make a copy to change it" : doc.dirty ? "edited" : "saved",
    ),
    button("Undo", () => doc.undo(), { disabled: !doc.past.length, title: "Ctrl+Z" }),
    button("Redo", () => doc.redo(), { disabled: !doc.future.length, title: "Ctrl+Y" }),
    button("Save", () => save(doc), { disabled: !doc.dirty, title: "Ctrl+S" }),
    button("Save a copy", () => saveCopy(doc, open)),
    doc.kind === "scenario" && button("Save a variant", () => saveVariant(doc, open)),
    element("span", { class: "divider" }),
    ...setupControls(doc, checkSoon),
    button("Test", () => test(doc), { title: "Compare the edit with the saved version" }),
    button("Play", () => play(doc), { class: "primary" }),
  ];
}

function renderFrame() {
  refill(part("files"), fileList);
  if (!editor) return;
  const { doc } = editor;
  refill(part("top"), () => topBar(doc));
  const where = `Checked with the tags and variables of ${stem(setup.scenario)}; the top bar picks the level.`;
  refill(part("problems"), () => [
    doc.kind === "brain" &&
      doc.problems.some(({ text }) => text.includes("no name")) &&
      hint(where),
    ...doc.problems.map((problem) =>
      button(problem.text, () => editor?.reveal(problem), {
        class: problem.warning ? "warning" : "bad",
      }),
    ),
  ]);
}

/** @param {KeyboardEvent} event */
function press(event) {
  const key = event.ctrlKey || event.metaKey ? `Ctrl+${event.key.toLowerCase()}` : event.key;
  if (!editor || event.defaultPrevented || document.querySelector("dialog[open]")) return;
  const inMenu = event.target instanceof HTMLSelectElement; // which has no undo of its own
  if (isTyping(event) && key !== "Ctrl+s" && !(inMenu && /^Ctrl\+[yz]$/.test(key))) return;
  const { doc } = editor;
  const commitAndSave = () => {
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    return save(doc);
  };
  /** @type {Record<string, (() => unknown) | undefined>} */
  const common = {
    "Ctrl+s": commitAndSave,
    "Ctrl+y": () => doc.redo(),
    "Ctrl+z": () => (event.shiftKey ? doc.redo() : doc.undo()),
  };
  const action = editor.shortcut(key) ?? common[key];
  if (action) void guarded(action);
  if (action ?? editor.camera.key(key)) event.preventDefault();
}

events.addEventListener("list", renderFrame);
events.addEventListener("edit", () => {
  part("result").hidden = true;
  renderFrame();
  void guarded(() => editor?.render());
  checkSoon();
});
events.addEventListener("refused", () => void guarded(() => editor?.render()));
addEventListener("keydown", press);
addEventListener("focus", () => void guarded(readFolder));
addEventListener("beforeunload", (event) => unsaved().length > 0 && event.preventDefault());
part("start").append(
  button("Make a level", () => newLevel(open), { class: "primary" }),
  button("Make a brain", () => newBrain(open)),
);
await readFolder();
fill(part("folder"), listing.folder);
