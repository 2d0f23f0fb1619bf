import { expect, test } from "vitest";
import { readSpec } from "../src/index.ts";
import { countOpenBoxes } from "../src/markdown/open-boxes.ts";

test.each([
  ["- [] T1 Refunds", 1],
  ["-[ ] 1.3 Refunds", 1],
  ["- [x] 1.2 Cards\n-[ ] 1.3 Refunds\n-[] 1.4 Fees\n-[x] 1.5 Tax", 2],
  ["-\u00a0[\u00a0]\u00a0Refunds", 1],
  ["- [ x] Cards\n- [x ] Fees", 0],
  ["- []\n- [](empty.md)\n- []: text", 0],
  ["```\n-[ ] An example\n```", 0],
  ["- [ ] ~~T2 Drop the table~~", 0],
  ["- [ ] ~~T3~~ We decided against it", 0],
  ["- [ ] T3 [P] ~~Add a cache~~ (too slow)", 0],
  ["- [ ] T3 ~~Use Redis~~ Use a map", 1],
  ["- [ ] T2* Fuzz it", 0],
])("%j has %i open boxes", (text, open) => {
  expect(countOpenBoxes(text)).toBe(open);
});

test("boxes with no space after the bullet keep their lines and their order", () => {
  expect(readSpec("- [ ] a\r\n  -[ ] b\r\n- [ ] c\r\n").boxes.map(({ text, line }) => text + line)).toEqual([
    "a1",
    "b2",
    "c3",
  ]);
});
