// Drives Debian's Firefox and WebKit, which Playwright can't: it needs builds of its own.
// Both take WebDriver's commands; Firefox over Marionette, since Debian has no geckodriver.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scratch } from "./browser.js";

const PATIENCE_MS = 60_000;
export const KEYS = { control: "\uE009", right: "\uE014" };

// Marionette's name for each command, and its path under a session of a WebDriver server.
const PATHS = {
  Navigate: "url",
  ExecuteScript: "execute/sync",
  PerformActions: "actions",
  SwitchToFrame: "frame",
  SetWindowRect: "window/rect",
};

// Tries until `attempt` gives something, and gives that.
async function eventually(attempt, what) {
  const end = Date.now() + PATIENCE_MS;
  for (let cause; ; await sleep(100)) {
    try {
      const result = await attempt();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > end) throw new Error(`gave up waiting for ${what}`, { cause });
  }
}

// In a process group and a home of its own. Gives the function that ends it.
function start(home, program, ...args) {
  const env = { ...process.env, HOME: home };
  const child = spawn(program, args, { env, detached: true, stdio: "ignore" });
  const exited = once(child, "exit");
  return async () => {
    process.kill(-child.pid);
    await exited;
  };
}

// A message is its length in bytes, a colon, and JSON. The first is a greeting.
async function* marionetteMessages(socket) {
  let bytes = Buffer.alloc(0);
  for await (const chunk of socket) {
    bytes = Buffer.concat([bytes, chunk]);
    for (let colon; (colon = bytes.indexOf(":")) >= 0;) {
      const end = colon + 1 + Number(bytes.subarray(0, colon));
      if (bytes.length < end) break;
      yield JSON.parse(bytes.subarray(colon + 1, end));
      bytes = bytes.subarray(end);
    }
  }
}

export async function firefox() {
  const home = mkdtempSync(join(scratch, "firefox-"));
  writeFileSync(
    join(home, "user.js"),
    'user_pref("marionette.port", 0);\nuser_pref("network.dns.disabled", true);\n',
  );
  const stop = start(home, "firefox-esr", "--headless", "--marionette", "--profile", home);
  const portFile = join(home, "MarionetteActivePort");
  const port = await eventually(() => Number(readFileSync(portFile, "utf8")), "Firefox");
  const socket = connect(port, "127.0.0.1");
  const messages = marionetteMessages(socket);
  let count = 0;
  const send = async (command, parameters) => {
    const json = JSON.stringify([0, ++count, `WebDriver:${command}`, parameters]);
    socket.write(`${Buffer.byteLength(json)}:${json}`);
    const [, , error, result] = (await messages.next()).value;
    if (error) throw new Error(`${command}: ${error.message}`);
    return result?.value;
  };
  await messages.next();
  await send("NewSession", {});
  return new Browser(send, () => socket.destroy() && stop());
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function webkit() {
  const port = await freePort();
  const home = mkdtempSync(join(scratch, "webkit-"));
  const display = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x1000x24"];
  // Emulating a graphics card would slow it to a frame a second.
  const software = [
    "env",
    "WEBKIT_DISABLE_COMPOSITING_MODE=1",
    "WEBKIT_SKIA_ENABLE_CPU_RENDERING=1",
  ];
  const stop = start(home, ...software, ...display, "WebKitWebDriver", `--port=${port}`);
  const request = async (method, path, body) => {
    const reply = await fetch(`http://127.0.0.1:${port}/${path}`, {
      method,
      body: JSON.stringify(body),
    });
    const { value } = await reply.json();
    if (!reply.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  };
  await eventually(() => request("GET", "status"), "WebKit");
  const { sessionId } = await request("POST", "session", { capabilities: {} });
  const session = `session/${sessionId}`;
  return new Browser(
    (command, parameters) => request("POST", `${session}/${PATHS[command]}`, parameters),
    () => request("DELETE", session).finally(stop),
  );
}

class Browser {
  constructor(send, close) {
    Object.assign(this, { send, close });
  }

  async open(url) {
    await this.send("SetWindowRect", { width: 1280, height: 900 });
    await this.send("Navigate", { url });
  }

  // Calls a function in the page.
  evaluate(code, ...args) {
    return this.send("ExecuteScript", { script: `return (${code})(...arguments)`, args });
  }

  waitFor(code, ...args) {
    return eventually(() => this.evaluate(code, ...args), `${code} of ${args}`);
  }

  // The middle of the first shown element that matches the selector and has the text.
  find(selector, text = "") {
    return this.waitFor(
      (css, words) => {
        const box = [...document.querySelectorAll(css)]
          .find((one) => one.getClientRects().length && one.textContent.includes(words))
          ?.getBoundingClientRect();
        return box && [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
      },
      selector,
      text,
    );
  }

  // Presses in the middle of an element, moves to each offset from there, and lets go.
  async click(selector, text, ...offsets) {
    const [x, y] = await this.find(selector, text);
    const actions = [
      { type: "pointerMove", x, y },
      { type: "pointerDown", button: 0 },
      { type: "pause", duration: 100 }, // as a hand does, which lets the page's timers run
      ...offsets.map(([right, down]) => ({ type: "pointerMove", x: x + right, y: y + down })),
      { type: "pointerUp", button: 0 },
    ];
    await this.send("PerformActions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  }

  // Each chord is a string of keys that go down together.
  async press(...chords) {
    const actions = chords.flatMap((chord) => [
      ...[...chord].map((value) => ({ type: "keyDown", value })),
      ...[...chord].reverse().map((value) => ({ type: "keyUp", value })),
    ]);
    await this.send("PerformActions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }

  enterFrame() {
    return this.send("SwitchToFrame", { id: 0 });
  }
}
