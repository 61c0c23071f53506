// Opens a web export of the starter in Chromium, and takes its props with emulated controllers and hands:
// `browser.js FOLDER`. It leaves pictures in the folder.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const folder = process.argv[2];
const modules = fileURLToPath(new URL("../node_modules/", import.meta.url));
const types = { html: "text/html", js: "text/javascript", wasm: "application/wasm" };
const server = createServer(async (request, response) => {
  const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
  const body = await readFile(folder + path).catch(() => undefined);
  response.writeHead(body ? 200 : 404, { "content-type": types[path.split(".").pop()] ?? "application/octet-stream" }).end(body);
}).listen(0, "127.0.0.1");
const browser = await chromium.launch({
  executablePath: execSync("command -v chromium").toString().trim(),
  args: ["--disable-quic", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
try {
  const page = await browser.newPage({ viewport: { width: 900, height: 500 } });
  page.setDefaultTimeout(120000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.stack) && console.error(error.stack));
  await page.route(/\/npm\/three@/, (route) => route.fulfill({ path: `${modules}three/${route.request().url().replace(/.*three@[^/]*\//, "")}` }));
  const emulator = await readFile(`${modules}iwer/build/iwer.js`, "utf8");
  await page.addInitScript(`${emulator};window.device = new IWER.XRDevice(IWER.metaQuest3); device.installRuntime({ forceInstall: true });`);
  await page.goto(`http://127.0.0.1:${server.address().port}/index.html`);
  await page.waitForSelector("#grips:not([hidden])");
  await page.evaluate(async () => (window.grips = (await import("./page.js")).grips));
  const held = (hand, key) => page.waitForFunction(([hand, key]) => window.grips.world.hand(hand).held === key, [hand, key]);
  await held(1, 1);
  await page.screenshot({ path: `${folder}/screen.png` });

  await page.click("#VRButton");
  await held(1, 0);
  const homes = JSON.parse(await readFile(`${folder}/props.json`, "utf8"));
  const key = (name) => homes.findIndex((prop) => prop.name === name) + 1;
  const reach = async (kind, side, name, [x, y, z]) => {
    const [homeX, homeY, homeZ] = homes[key(name) - 1].home;
    await page.evaluate(([kind, side, place]) => window.device[kind][side].position.set(...place), [kind, side, [homeX + x, homeY + y, homeZ + z]]);
    await page.waitForFunction(([hand, key]) => window.grips.world.hand(hand).choice?.prop === key, [Number(side === "right"), key(name)]);
  };
  await reach("controllers", "right", "sword", [0, 0.02, -0.04]);
  await page.evaluate(() => window.device.controllers.right.updateButtonValue("squeeze", 1));
  await held(1, key("sword"));
  await page.evaluate(() => window.device.controllers.right.position.set(0.15, 1.45, -0.45));
  await reach("controllers", "left", "mug", [0, 0.02, -0.04]);
  await page.waitForTimeout(1000);
  await page.screenshot({ path: `${folder}/controllers.png` });
  await page.evaluate(() => window.device.controllers.right.updateButtonValue("squeeze", 0));
  await held(1, 0);

  await page.evaluate(() => (window.device.primaryInputMode = "hand"));
  await reach("hands", "left", "ball", [0, 0, 0]);
  await page.evaluate(() => window.device.hands.left.updatePinchValue(1));
  await held(0, key("ball"));
  await page.evaluate(() => window.device.hands.left.position.set(-0.1, 1.5, -0.4));
  await page.waitForTimeout(1000);
  await page.screenshot({ path: `${folder}/hands.png` });
  assert.deepEqual(errors, []);
} finally {
  await browser.close();
  server.close();
}
