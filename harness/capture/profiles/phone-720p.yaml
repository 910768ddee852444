format_version: 1
description: A phone's main camera (26 mm equivalent) whose app analyses 1280x720 frames.
validity: >-
  fitted to 16 phone photos of printed codes, reduced to this size; five decoders agree with them on 88-96%
  of frames (87-94% held out); not checked on video or on artistic codes
camera: {}  # its values are the defaults, in settings.py
