// The studio's page: opens files in their editors, and runs the top bar, the problems and the keys.
import { byId, element, fill, isTyping } from "#shared/dom.js";
import { BrainEditor } from "#studio/brain/editor.js";
import { events } from "#studio/files/doc.js";
import { filesOf, listing, openDoc, readFolder, unsaved } from "#studio/files/folder.js";
import { isShipped, stem } from "#studio/files/paths.js";
import { hasUncommittedText, refill } from "#studio/forms/refill.js";
import { button, guarded, hint, row } from "#studio/forms/widgets.js";
import { LevelEditor } from "#studio/level/editor.js";
import { fileList } from "#studio/shell/file_list.js";
import { newBrain, newLevel, saveCopy, saveVariant } from "#studio/shell/new_files.js";
import { dropResult, play, setup, setupControls, test } from "#studio/shell/play_and_test.js";
import { save, saveStatus } from "#studio/shell/saving.js";

/** @import { Doc, Problem } from "#studio/files/doc.js" */
/** @import { Listed } from "#studio/files/folder.js" */

const CHECK_MILLISECONDS = 120; // after the last edit
const WATCH_MILLISECONDS = 2000; // between looks at the folder
const WATCH_REST = 20; // times as long as a look took, so that a large folder keeps no core busy

const part = (/** @type {string} */ id) => byId(id, HTMLElement);
/** @type {WeakMap<Doc, BrainEditor | LevelEditor>} */
const editors = new WeakMap();
/** @type {BrainEditor | LevelEditor | undefined} */
let editor;
let checkTimer = 0;
let lastOpening = 0;

/** @param {string} path @param {string} kind */
async function open(path, kind) {
  const opening = ++lastOpening;
  const doc = await openDoc(path, kind);
  if (opening !== lastOpening) return;
  editor = editors.get(doc) ?? new (doc.kind === "brain" ? BrainEditor : LevelEditor)(doc, open);
  editors.set(doc, editor);
  if (doc.kind === "scenario") setup.scenario = path;
  fill(part("stage"), editor.stage);
  fill(part("panel"), editor.panel);
  dropResult();
  renderFrame();
  await check();
}

async function check() {
  const [checked, timer] = [editor, checkTimer];
  document.body.ariaBusy = "true";
  try {
    await checked?.check(setup.scenario);
  } catch (error) {
    if (!(error instanceof Error) || error.name !== "Error") throw error;
    checked?.doc.report([error.message]);
  }
  if (checked !== editor) return;
  renderFrame();
  await guarded(() => editor?.render());
  if (timer === checkTimer) document.body.ariaBusy = "false";
}

/** Brings a problem into view, in the file that has it. @param {Problem} problem */
async function reveal(problem) {
  const prefix = (/** @type {Listed} */ { path }) => `${path}: `;
  const text = problem.text.replace(/^\.\//, "");
  const file = filesOf("brain", "scenario").find((one) => text.startsWith(prefix(one)));
  if (problem.own || !file) return editor?.reveal(problem);
  await open(file.path, file.kind);
  const there = { ...problem, own: true, text: text.slice(prefix(file).length) };
  const { doc } = editor ?? {};
  if (doc?.path !== file.path) return undefined;
  // The file may be sound by itself, and have the problem only as it is used.
  const known = doc.problems.find((other) => other.text === there.text);
  if (!known) doc.problems.push(there);
  renderFrame();
  return editor?.reveal(known ?? there);
}

function checkSoon() {
  document.body.ariaBusy = "true";
  clearTimeout(checkTimer);
  checkTimer = setTimeout(() => void guarded(check), CHECK_MILLISECONDS);
}

/** @param {Doc} doc */
function topBar(doc) {
  return [
    element("h1", { class: "cut" }, stem(doc.path)),
    element("span", { class: "dim grow cut", role: "status" }, saveStatus(doc)),
    row(
      button("Undo", () => doc.undo(), {
        disabled: !doc.past.length && !hasUncommittedText(),
        title: "Ctrl+Z",
      }),
      button("Redo", () => doc.redo(), { disabled: !doc.future.length, title: "Ctrl+Y" }),
      button("Save", () => save(doc, open), { disabled: isShipped(doc.path), title: "Ctrl+S" }),
      button("Save a copy", () => saveCopy(doc, open)),
      doc.kind === "scenario" && button("Save a variant", () => saveVariant(doc, open)),
    ),
    row(
      ...setupControls(doc, checkSoon),
      button("Test", () => test(doc), { title: "Compare the edit with the saved version" }),
      button("Play", () => play(doc), { class: "primary" }),
    ),
  ];
}

function renderFrame() {
  refill(part("files"), () => fileList(editor?.doc, open));
  if (!editor) return;
  const { doc } = editor;
  refill(part("top"), () => topBar(doc));
  const where = `Checked with the tags and variables of ${stem(setup.scenario)}; the top bar picks the level.`;
  refill(part("problems"), () => [
    doc.kind === "brain" &&
      doc.problems.some(({ text }) => text.includes("no name")) &&
      hint(where),
    ...doc.problems.map((problem) =>
      button(problem.text, () => reveal(problem), {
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
  /** @type {Record<string, (() => unknown) | undefined>} */
  const common = {
    "Ctrl+s": () => save(doc, open),
    "Ctrl+y": () => doc.redo(),
    "Ctrl+z": () => (event.shiftKey ? doc.redo() : doc.undo()),
  };
  const action = editor.shortcut(key) ?? common[key];
  if (action) void guarded(action);
  if (action ?? editor.camera.key(key)) event.preventDefault();
}

/** Keeps up with what other programs do to the folder. A studio that has stopped says so on saving. */
async function watchFolder() {
  const start = performance.now();
  if (!document.hidden) await readFolder().catch(() => undefined);
  setTimeout(watchFolder, Math.max(WATCH_MILLISECONDS, WATCH_REST * (performance.now() - start)));
}

events.addEventListener("list", () => {
  dropResult();
  renderFrame();
  if (editor) checkSoon();
});
events.addEventListener("edit", () => {
  dropResult();
  renderFrame();
  void guarded(() => editor?.render());
  checkSoon();
});
events.addEventListener("refused", () => void guarded(() => editor?.render()));
addEventListener("keydown", press);
for (const name of ["input", "focusout"]) {
  addEventListener(name, ({ target }) => target instanceof HTMLTextAreaElement && renderFrame());
}
addEventListener("focus", () => void guarded(readFolder));
addEventListener("beforeunload", (event) => {
  if (unsaved().length > 0 || hasUncommittedText()) event.preventDefault();
});
part("start").append(
  button("Make a level", () => newLevel(open), { class: "primary" }),
  button("Make a brain", () => newBrain(open)),
);
await readFolder();
fill(part("folder"), listing.folder);
setTimeout(watchFolder, WATCH_MILLISECONDS);
