// The console in the Chromium on PATH. A test fails if its pages log an error, open an alert or call another host.
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { atCleanUp, output } from '../support/processes.js';

export const HOSTILE = `<img src=x onerror=alert(1)>"'&%41`;

let browser;
let contexts = [];
let faults = [];

beforeAll(async () => {
  const executablePath = (
    await output('sh', ['-c', 'command -v chromium || command -v chromium-browser'])
  ).trim();
  browser = await chromium.launch({ executablePath });
  atCleanUp(() => browser.close());
});

afterEach(async () => {
  await Promise.all(contexts.map((context) => context.close()));
  const found = faults;
  [contexts, faults] = [[], []];
  expect(found).toEqual([]);
});

/** A new browser profile. Chromium logs each refused request, so `refusals` lists the statuses to expect. */
export async function visit(url, { refusals = [], ...options } = {}) {
  const context = await browser.newContext({
    locale: 'en-US',
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  contexts.push(context);
  context.setDefaultTimeout(10_000);
  const page = await context.newPage();
  page.on('console', (message) => {
    const isExpected = refusals.some((status) => message.text().includes(`status of ${status}`));
    if (message.type() === 'error' && !isExpected) faults.push(message.text());
  });
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(`alert: ${dialog.message()}`));
  page.on('request', (request) => {
    if (new URL(request.url()).host !== new URL(url).host) faults.push(request.url());
  });
  await page.goto(url);
  const user = {
    page,
    press: (name, role = 'button') => page.getByRole(role, { name, exact: true }).last().click(),
    sees: (text) => page.getByText(text).first().waitFor(),
    go: (path) => page.goto(new URL(`/admin${path}`, url).href),
    async fill(fields) {
      for (const [label, text] of Object.entries(fields))
        await page.getByLabel(label, { exact: true }).last().fill(text);
    },
    async choose(subject, action) {
      await user.press(`Actions for ${subject}`);
      await user.press(action, 'menuitem');
    },
    /** Fills in the open dialog, checks it, and waits until it has been accepted. */
    async submit(verb, fields = {}) {
      const button = page.locator('.dialog').getByRole('button', { name: verb, exact: true });
      await button.waitFor();
      await user.fill(fields);
      await expectAccessible(page);
      await button.click();
      await page.locator('.dialog form').waitFor({ state: 'detached' });
    },
    async takeSecret() {
      const secret = await page.locator('.secret code').textContent();
      await user.press('Done');
      return secret;
    },
  };
  return user;
}

export async function signIn(keywell, token, path = '/', options = {}) {
  const user = await visit(`http://127.0.0.1:${keywell.env.PORT}/admin${path}`, options);
  await user.fill({ 'API key or admin token': token });
  await user.press('Sign in');
  await user.page.locator('.shell h1').waitFor();
  return user;
}

export async function expectAccessible(page) {
  if (!(await page.evaluate('!!window.axe'))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run({ preload: false, resultTypes: ["violations"] })');
  const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
  expect(serious.map(({ id, nodes }) => `${page.url()} ${id}: ${nodes[0].html}`)).toEqual([]);
  expect([page.url(), await page.evaluate('document.documentElement.scrollWidth > innerWidth')]).toEqual([
    page.url(),
    false,
  ]);
}
