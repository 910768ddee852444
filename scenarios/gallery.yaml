kind: scan
description: Every generator on one design, at full size, each scanned from 20 cm.
designs:
  - {name: cat, payload: "https://example.org/cat", content: "builtin:cat", style: "builtin:waves"}
generators: [plain, qart, logo, visualead, halftone, efficient, artup, see, artcoder, artcoder-robust]
