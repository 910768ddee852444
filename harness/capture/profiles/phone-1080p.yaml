format_version: 1
description: A phone's main camera (26 mm equivalent) whose app analyses 1920x1080 frames.
camera:
  frame_width_px: 1920
  frame_height_px: 1080
