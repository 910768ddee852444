format_version: 1
description: Made by harness calibrate.
validity: fitted to 16 photos; decoders agree with them on 88-96% of frames, and on 87-94% when predicted from pose alone
camera:
  frame_width_px: 1280
  frame_height_px: 960
  fov_deg: 67.3
  blur_px: 0.299
  blur_spread: 0.44
  flare: 0.0268
  flare_spread: 0.51
  exposure: 0.676
  exposure_spread: 0.07
  noise: 1.01
  noise_spread: 0.48
  noise_grain_px: 0.459
  edge_gamma: 1.4
  edge_gamma_spread: 0.0
  sharpen: 0.117
  sharpen_spread: 0.72
  sharpen_px: 1.0
