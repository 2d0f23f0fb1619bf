const CHECKS = String.raw`(?:tests?|suite|specs|checks?|validation|verification|lint(?:er|ers|ing)?|type-?check(?:s|er|ing)?|build|ci|quickstart|smoke|audit|benchmarks?|coverage|regression|e2e|pytest|tsc|eslint|clippy|mypy|ruff|vitest|jest)\b`;
const IS_CHECK = new RegExp(
  `^(?:(?:final|manual(?:ly)?|full|finally,?|last) )*(?:${[
    String.raw`(?:re-?)?verify\b|confirm (?:that|whether|if|all|each|every|no|the|it|there)\b|checkpoint\b|smoke[ -]test\b|double-check\b|(?:validation|verification)(?:$|:| [-–—]| of\b)`,
    String.raw`(?:re-?)?(?:run|execute)\b.*\b${CHECKS}`,
    String.raw`(?:check|validate|test) (?:that|whether|if|all|manually)\b`,
    String.raw`(?:check|confirm|validate|ensure|make sure)\b.*\b(?:pass(?:es|ing)?|green|succeeds?|compiles?|builds|still works?|quickstart)\b`,
  ].join("|")})`,
  "i",
);
const ALSO_BUILDS =
  /(?:\band|\bthen|[,;]) (?:add|write|implement|create|update|rename|remove|delete|refactor|document)\b/i;

/** Whether a task only looks at the work of others, so that changing nothing may be all that it takes. */
export function isCheck(title: string): boolean {
  const words = title
    .slice(0, 1000)
    .replace(/^(?:[\s*_]|\[[^\]]{1,20}\])+/, "")
    .replaceAll("*", "");
  return IS_CHECK.test(words) && !ALSO_BUILDS.test(words);
}
