import type { Convention, ToolSign } from "./convention.ts";

const CLOSED = /(?:^|\/)todos\/\d+-complete-p\d-[^/]+$/i;

/** Compound Engineering's review findings. Closing one renames it, and often leaves its front matter as it was. */
export const fileTodos: Convention = {
  name: "file todos",
  sign(path): ToolSign | null {
    return CLOSED.test(path) ? { done: true, detail: 'Its name marks it "complete".' } : null;
  },
};
