kind: scan
description: A regression gate. Its cells lie close together round each method's limit, where a loss shows first.
designs:
  - {payload: "https://example.org/qr-harness", content: "builtin:astronaut"}
generators: [plain, artup]
capture: {size_cm: 5}
grid:
  distance_cm: [20, 46, 50, 54, 90, 95, 100]
decoders: [zxing]
trials: 30
timeout_s: 0.6
require:
  - {at_least: 96%, distance_cm: 20}
