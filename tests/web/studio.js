// Starts a studio on a folder of its own, and drives its page.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch, SKIRMISH } from "./browser.js";

// `wrapper` is a command that runs the program.
export async function startStudio(name, wrapper = []) {
  const folder = join(scratch, name);
  mkdirSync(folder, { recursive: true });
  const [program, ...words] = [...wrapper, SKIRMISH, "studio", "--quiet", folder];
  const child = spawn(program, words, { stdio: ["ignore", "pipe", 2] });
  const url = String(await once(child.stdout, "data")).trim();
  const text = (file) => readFileSync(join(folder, file), "utf8");
  return {
    child,
    folder,
    url,
    text,
    json: (file) => JSON.parse(text(file)),
    write: (file, value) =>
      writeFileSync(join(folder, file), typeof value === "string" ? value : JSON.stringify(value)),
    stop: () => child.kill() && once(child, "exit"),
  };
}

const FILLED = ':not(:has([aria-busy="true"]))';

// Until the engine has had its say on the last edit, and the page shows it.
export const settled = (page) => page.waitForSelector(`body[aria-busy="false"]${FILLED}`);

// The panel's boxes for a key, once it shows what the last click or key selected.
export const fields = (page, name) =>
  page.locator(`#panel${FILLED}`).getByLabel(name, { exact: true });
export const field = (page, name) => fields(page, name).first();

export const press = (scope, name) =>
  scope.getByRole("button", { name, exact: true }).first().click();

export async function openFile(page, name) {
  await press(page.locator("#files"), name);
  await page.locator("#top h1").getByText(name, { exact: true }).waitFor();
  await settled(page);
}

export async function save(page) {
  await press(page, "Save");
  await page.getByRole("status").getByText("saved").waitFor();
}

export async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up();
}

// From metres to pixels, for a map that is fitted into its frame.
export async function mapPixels(page, width, height) {
  const box = await page.getByLabel("Map", { exact: true }).boundingBox();
  const scale = Math.min((box.width - 28) / width, (box.height - 28) / height);
  return (x, y) => [
    box.x + box.width / 2 + (x - width / 2) * scale,
    box.y + box.height / 2 + (y - height / 2) * scale,
  ];
}

export async function within(locator, across = 0.5, down = 0.5) {
  // A panel may be rebuilt between finding an element and measuring it.
  let box;
  while (!(box = await locator.boundingBox())) await locator.waitFor();
  return [box.x + across * box.width, box.y + down * box.height];
}
