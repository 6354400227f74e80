// Real browsers, and a server for them. CHROMIUM and FIREFOX name others than those on PATH.

import { createServer } from "node:http";
import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";
import sirv from "sirv";
import which from "which";

export async function launchChromium() {
  return chromium.launch({ executablePath: await which(process.env.CHROMIUM ?? "chromium") });
}

/** The system's own Firefox, if there is one. Playwright drives only its own build, so Puppeteer drives this. */
export async function launchFirefox() {
  const names = [process.env.FIREFOX ?? "firefox", "firefox-esr"];
  const executablePath = names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  return executablePath && puppeteer.launch({ browser: "firefox", executablePath });
}

export async function serve(folder) {
  const server = createServer(sirv(folder, { dev: true }));
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/`, close };
}
