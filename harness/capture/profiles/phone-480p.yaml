format_version: 1
description: A phone's main camera (26 mm equivalent) whose app analyses 640x480 frames.
camera:
  frame_width_px: 640
  frame_height_px: 480
