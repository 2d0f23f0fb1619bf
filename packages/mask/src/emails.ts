// Matched from the `@`, which is rare, and not from every letter.
const EMAIL_DOMAIN = /@(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2,24}/gu;
const EMAIL_NAME = /[\p{L}\p{N}_][\p{L}\p{N}._%+-]*$/u;
// The user of an SSH remote, and an image for a dense screen.
const NO_EMAIL = /^git@|@\d+x\.\w+$/;

export function maskEmails(text: string, mark: string): string {
  let masked = "";
  let copied = 0;
  for (const { 0: domain, index } of text.matchAll(EMAIL_DOMAIN)) {
    const name = EMAIL_NAME.exec(text.slice(Math.max(copied, index - 64), index))?.[0];
    if (!name || NO_EMAIL.test(name + domain)) continue;
    // Some home folders are named so, and an agent needs its paths whole.
    if (/\/(home|Users)\/$/.test(text.slice(Math.max(0, index - name.length - 7), index - name.length))) continue;
    masked += text.slice(copied, index - name.length) + mark;
    copied = index + domain.length;
  }
  return masked + text.slice(copied);
}
