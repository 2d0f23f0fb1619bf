interface HtmlPage {
  title: string;
  /** More elements for the head. */
  head: string;
  script: string;
  style: string;
  data: unknown;
}

/** Users' text is only ever in `data`, which the script shows as text. */
export function htmlPage({ title, head, script, style, data }: HtmlPage): string {
  return `<html lang="en">
<head>
<meta charset="utf-8">
${head}
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript, which it carries. It loads nothing from elsewhere.</noscript>
<script type="application/json" id="report">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</body>
</html>
`;
}
