kind: scan
description: Every generator on one design, at full size, each scanned from 20 cm.
designs:
  - {name: astronaut, payload: "https://example.org/astronaut", content: "builtin:astronaut", style: "builtin:brush"}
generators: [plain, qart, logo, visualead, halftone, efficient, artup, see, artcoder, artcoder-robust]
