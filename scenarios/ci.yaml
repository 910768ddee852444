kind: scan
description: A regression gate. Its cells lie close together round each method's limit, where a loss shows first.
designs:
  - {payload: "https://example.org/qr-harness", content: "builtin:astronaut"}
generators: [plain, artup]
capture: {size_cm: 5}
grid:
  distance_cm: [20, 45, 50, 55, 60, 65, 70, 75, 80]
decoders: [zxing]
trials: 20
timeout_s: 0.6
require:
  - {at_least: 96%, distance_cm: 20}
