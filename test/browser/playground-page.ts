import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { visit } from './support.js';

/** The playground, as a person uses it. */
export class Playground {
  constructor(readonly page: Page) {}

  /** Any error in the console fails the test. */
  static async open(url: string, options = {}): Promise<Playground> {
    const { page, faults } = await visit(url, { permissions: ['clipboard-read', 'clipboard-write'], ...options });
    onTestFinished(() => expect(faults).toEqual([]));
    return new Playground(page).idle();
  }

  get editor() {
    return this.page.getByRole('textbox', { name: 'SQL' });
  }

  get grid() {
    return this.page.getByRole('grid', { name: 'Result' });
  }

  get dialog() {
    return this.page.getByRole('dialog');
  }

  button(name: string | RegExp) {
    return this.page.getByRole('button', { name, exact: true });
  }

  text(selector: string): Promise<string> {
    return this.page.locator(selector).innerText();
  }

  async sql(): Promise<string> {
    return (await this.page.locator('.cm-line').allTextContents()).join('\n');
  }

  tables(): Promise<string[]> {
    return this.page.locator('#tables summary').allTextContents();
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async idle(): Promise<this> {
    await this.page.waitForSelector('body[data-busy=false]');
    return this;
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.idle();
  }

  async openTab(): Promise<Playground> {
    const page = await this.page.context().newPage();
    await page.goto(this.page.url());
    return new Playground(page).idle();
  }

  async erase(): Promise<void> {
    await this.editor.click();
    await this.page.keyboard.press('Control+a');
    await this.page.keyboard.press('Backspace');
  }

  /** Replaces the editor's text, key by key. */
  async type(sql: string): Promise<void> {
    await this.erase();
    await this.page.keyboard.type(sql);
  }

  /** Replaces it at once, as a paste does. */
  async paste(sql: string): Promise<void> {
    await this.erase();
    await this.page.keyboard.insertText(sql);
  }

  async run(sql?: string): Promise<void> {
    if (sql) await this.paste(sql);
    await this.page.keyboard.press('Control+Enter');
    await this.idle();
  }

  /** The rows on screen, without their numbers. */
  async rows(grid = this.grid): Promise<string[][]> {
    await grid.and(this.page.locator('[aria-busy=false]')).waitFor();
    return grid
      .locator('tbody tr')
      .evaluateAll((rows) => rows.map((row) => [...row.children].slice(1).map((cell) => cell.textContent)));
  }

  async ask(sql: string): Promise<string[][]> {
    await this.run(sql);
    expect(await this.page.locator('#error:visible').allTextContents()).toEqual([]);
    return this.rows();
  }

  /** It does not wait, since a file may bring a question. */
  async drop(files: Record<string, string | Uint8Array>): Promise<void> {
    const encoded = Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString('base64')]);
    const dataTransfer = await this.page.evaluateHandle((encoded) => {
      const transfer = new DataTransfer();
      for (const [name, text] of encoded)
        transfer.items.add(new File([Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))], name));
      return transfer;
    }, encoded);
    await this.page.dispatchEvent('.cm-content', 'drop', { dataTransfer });
  }

  async download(button: string): Promise<{ name: string; path: string; bytes: Buffer }> {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.button(button).click()]);
    const path = await download.path();
    await this.idle();
    return { name: download.suggestedFilename(), path, bytes: readFileSync(path) };
  }
}
