export type JSONPath = (string | number)[];

/** Where a value stands in the text. */
export interface JsonNode {
  offset: number;
  length: number;
  /** Where its key starts, if it is a field. */
  keyOffset: number;
  children: Map<string | number, JsonNode>;
}

/** The places of the values in a text that is valid JSON. */
export function locateValues(text: string): JsonNode | undefined {
  const top: JsonNode = { offset: 0, length: 0, keyOffset: 0, children: new Map() };
  const open = [top];
  let key: { name: string; offset: number } | undefined;
  for (const { 0: token, index } of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s,:[\]{}]+/g)) {
    const parent = open.at(-1) ?? top;
    if (token === "}" || token === "]") parent.length = index + 1 - (open.pop()?.offset ?? 0);
    else if (!key && parent !== top && text[parent.offset] === "{") key = { name: JSON.parse(token), offset: index };
    else {
      const node = { offset: index, length: token.length, keyOffset: key?.offset ?? index, children: new Map() };
      parent.children.set(key?.name ?? parent.children.size, node);
      key = undefined;
      if (token === "{" || token === "[") open.push(node);
    }
  }
  return top.children.get(0);
}
