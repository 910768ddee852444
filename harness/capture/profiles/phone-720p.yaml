format_version: 1
description: A phone's main camera (26 mm equivalent) whose app analyses 1280x720 frames.
camera:
  frame_width_px: 1280
  frame_height_px: 720
