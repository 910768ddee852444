kind: scan
description: >-
  The ArtCoder paper's Fig. 11 in a few minutes: one 5 cm code for each method on a screen, scanned from
  ever farther away and at ever wider angles. The neural codes have 8 px modules;
  paper/artcoder_fig_11 is the full-size protocol.
paper: artcoder-fig-11
designs:
  - {payload: "https://example.org/qr-harness", content: "builtin:cat", style: "builtin:waves"}
generators:
  - plain
  - qart
  - logo
  - visualead
  - halftone
  - efficient
  - artup
  - see: {module_px: 8}
  - artcoder: {eta: [0.2, 0.6, 0.8], module_px: 8}
  - artcoder-robust: {module_px: 8}
camera: phone-720p
capture: {size_cm: 5, medium: screen}
grid:
  - {distance_cm: [15, 20, 30, 40, 50, 60, 70, 90]}
  - {distance_cm: 20, angle_deg: [0, 30, 50, 60, 70, 85]}
decoders:
  - zxing
  - wechat
  - zbar: {optional: true}
trials: 10
timeout_s: 5
vgg_losses: true
