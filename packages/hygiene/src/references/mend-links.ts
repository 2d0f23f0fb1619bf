import { posix } from "node:path";
import { type Link, readLinks } from "@squad/formats/internal";
import { folderOf, inFolder, isWithin, nameOf } from "@squad/paths";
import { isPlaceholder, linkTarget, pageSource, siteOf } from "./link-target.ts";

export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** A file whose links are to be mended. It moves too if `from` and `to` differ. */
export interface Relocation {
  from: string;
  to: string;
  /** Where a path will be afterwards: itself, if it stays. Null if links to it are best left as they are. */
  destinationOf(path: string): string | null;
  exists(path: string): boolean;
}

/** The edits that keep each link leading to the same text. Anchors, titles and everything in code stay as they are. */
export function linkEdits(text: string, { from, to, destinationOf, exists }: Relocation): Edit[] {
  return readLinks(text).flatMap((link) => {
    const site = siteOf(from, link.target, exists);
    const target = inFolder(site, linkTarget(from, link.target));
    const isPage = !exists(target) && exists(pageSource(target));
    const destination = isPage
      ? (destinationOf(pageSource(target))?.replace(/\.\w+$/, target.endsWith(".html") ? ".html" : "") ?? null)
      : destinationOf(target);
    if (destination === null || inFolder(site, linkTarget(to, link.target)) === destination) return [];
    // Agents often write a link from the project root. It leads nowhere from here, and is no less right after a move.
    const isFromRoot = (): boolean => !link.target.startsWith(".") && exists(linkTarget("", link.target));
    if (destination === target && !exists(target) && !isPage && (isPlaceholder(link.target) || isFromRoot())) return [];
    const isOnSite = site !== "" && isWithin(site, destination);
    const path = respell(link.target, to, isOnSite ? destination.slice(site.length + 1) : destination);
    const edit = pathEdit(text, link, path);
    return destination === target
      ? [edit]
      : [
          ...labelEdits(text, link, [
            [target, destination],
            [link.target, path],
          ]),
          edit,
        ];
  });
}

/** Puts `path` in a link, escaped as the path that was there is. */
export function pathEdit(text: string, { start, end }: { start: number; end: number }, path: string): Edit {
  const written = text.slice(start, end);
  return { start, end, text: escaped(path, written.includes(" "), /%[89a-f]/i.test(written)) };
}

/** The way from `file` to `destination`, in the style of the path that it replaces. */
export function respell(written: string, file: string, destination: string): string {
  const slash = written.endsWith("/") ? "/" : "";
  if (written.startsWith("/")) return `/${destination}${slash}`;
  // Anchored this deep, a path that leaves the project keeps its `..`.
  const anchor = "/_".repeat(destination.split("/").length);
  const path = posix.relative(`${anchor}/${folderOf(file)}`, `${anchor}/${destination}`) || ".";
  const needsDot = written.startsWith("./") || /^[^/]*:/.test(path);
  return (needsDot && !/^\.\.?(\/|$)/.test(path) ? "./" : "") + path + slash;
}

export function applyEdits(text: string, edits: Edit[]): string {
  let copied = 0;
  const pieces = edits
    .toSorted((a, b) => a.start - b.start)
    .map((edit) => {
      const before = text.slice(copied, edit.start);
      copied = edit.end;
      return before + edit.text;
    });
  return pieces.join("") + text.slice(copied);
}

/** A link that shows its own path would otherwise show the old one. */
function labelEdits(text: string, { label }: Link, [whole, written]: [[string, string], [string, string]]): Edit[] {
  const shown = label ? text.slice(label.start, label.end) : "";
  // An image in the label is a link of its own.
  if (!label || /\]\(|</.test(shown)) return [];
  const name: [string, string] = [nameOf(whole[0]), nameOf(whole[1])];
  const [old, fresh] = [written, whole].find(([path]) => /\/./.test(path) && shown.includes(path)) ?? name;
  const at = shown.indexOf(old);
  const isPath = old.includes("/") || (old.includes(".") && !/[\w-]/.test(shown[at - 1] ?? ""));
  if (at < 0 || !isPath || /[[\]`]/.test(fresh)) return [];
  return [{ start: label.start + at, end: label.start + at + old.length, text: fresh }];
}

function escaped(path: string, spacesAllowed: boolean, onlyAscii: boolean): string {
  return path.replace(/[ "#%&'()<>?\\\p{Cc}\P{ASCII}]/gu, (character) => {
    if (character > "\x7f") return onlyAscii ? encodeURIComponent(character) : character;
    if (character === " " && spacesAllowed) return character;
    return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  });
}
