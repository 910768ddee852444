"""ArtCoder (Su et al., CVPR 2021): neural style transfer that keeps a QR code readable."""

from generators.artcoder.generator import ArtCoder

__all__ = ["ArtCoder"]
