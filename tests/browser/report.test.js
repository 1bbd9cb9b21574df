// The HTML report in headless Chromium. CFNRISK names the binary.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const HOSTILE = `</script><img src=x onerror="document.title='run'">`;
const folder = mkdtempSync(join(tmpdir(), "cfnrisk-"));
const browser = await chromium.launch({ executablePath: execFileSync("sh", ["-c", "command -v chromium"]).toString().trim() });
after(() => browser.close().then(() => rmSync(folder, { recursive: true })));

/**
 * A table, a topic named after it, a topic that only mentions that one, and an unrelated queue.
 * @param {string} name
 * @param {number} delay
 * @returns {string}
 */
function template(name, delay) {
  const Resources = {
    Orders: { Type: "AWS::DynamoDB::Table", Properties: { TableName: name } },
    Named: { Type: "AWS::SNS::Topic", Properties: { TopicName: { Ref: "Orders" } } },
    [`Last${HOSTILE}`]: { Type: "AWS::SNS::Topic", Properties: { DisplayName: { Ref: "Named" } } },
    Jobs: { Type: "AWS::SQS::Queue", Properties: { DelaySeconds: delay } },
  };
  return JSON.stringify({ Resources });
}

writeFileSync(join(folder, "old.json"), template("orders", 1));
writeFileSync(join(folder, "new.json"), template(HOSTILE, 2));
const flags = ["--format", "html", "--output", "report.html", "--fail-on", "never"];
execFileSync(process.env.CFNRISK ?? "cfnrisk", ["diff", "old.json", "new.json", ...flags], { cwd: folder });

const page = await browser.newPage();
/** @type {string[]} */
const trouble = [];
page.on("console", (message) => trouble.push(message.text()));
page.on("pageerror", (error) => trouble.push(error.message));
page.on("request", (request) => request.isNavigationRequest() || trouble.push(request.url()));
await page.goto(pathToFileURL(join(folder, "report.html")).href);

/**
 * @param {string} rows
 * @returns {Promise<string[]>}
 */
async function ids(rows) {
  return (await page.locator(`${rows} button`).allTextContents()).map((id) => id.replace(HOSTILE, ""));
}

test("the table is filtered by impact and by text", async () => {
  await page.getByLabel("update 2").uncheck();
  assert.deepEqual(await ids("tr:visible"), ["Named", "Orders"]);
  await page.getByLabel("update 2").check();
  await page.getByRole("searchbox").fill("delayseconds");
  assert.deepEqual(await ids("tr:visible"), ["Jobs"]);
  await page.getByRole("searchbox").fill("");
});

test("the keyboard selects a resource, with its causes and its dependents", async () => {
  await page.locator("tr button", { hasText: "Named" }).press("Enter");
  assert.deepEqual([await ids("tr.upstream"), await ids("tr.selected"), await ids("tr.downstream")], [["Orders"], ["Named"], ["Last"]]);
  await page.keyboard.press("Escape");
  assert.deepEqual(await ids("tr.selected"), []);
});

test("a click in the picture selects the row too", async () => {
  await page.locator("g[data-key]").first().click();
  assert.deepEqual([await ids("tr.selected"), await ids("tr.downstream")], [["Orders"], ["Named", "Last"]]);
});

test("dark follows the system, and paper is light", async () => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await background(), "rgb(20, 23, 28)");
  await page.emulateMedia({ media: "print" });
  assert.equal(await background(), "rgb(255, 255, 255)");
});

test("hostile text is inert, and there was no error and no request", async () => {
  assert.match(await page.title(), /^STOP/);
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual(trouble, []);
});
