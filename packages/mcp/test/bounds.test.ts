import fc from "fast-check";
import { expect, test } from "vitest";
import { fit, fitAside, page } from "../src/bounds.ts";

const text = fc
  .tuple(fc.constantFrom("a", "長", "a🍎", "\u0001", '"'), fc.nat(9000))
  .map(([unit, times]) => unit.repeat(times));
const list = fc.tuple(text, fc.nat(150)).map(([item, length]) => Array(length).fill(item.slice(0, 300)));
const row = fc.record({ title: text, body: text, files: list });

test("a page with its asides fits a result uncut, moves on, and accounts for every row", () => {
  fc.assert(
    fc.property(fc.array(row, { minLength: 1, maxLength: 12 }), row, list, (rows, summary, warnings) => {
      const paged = page("rows", rows, { offset: 0, limit: 100 });
      const result = { ...fitAside(summary), ...paged, ...fitAside({ warnings }) };
      const json = JSON.stringify(result);
      expect(Buffer.byteLength(json)).toBeLessThanOrEqual(16_000);
      expect(json).not.toMatch(/\\ud[89ab]/);
      expect(fit(result)).toBe(result);
      const shown = (paged.rows as object[]).length;
      expect(shown).toBeGreaterThan(0);
      expect(shown + Number(paged.rowsLeftOut ?? 0)).toBe(rows.length);
    }),
    { seed: 1, numRuns: 40 },
  );
});
