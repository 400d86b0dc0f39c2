"""Draw the files in internal/imagefile/testdata, in the formats that Go cannot write.

Each NAME gets a NAME.png with what Pillow decodes from it. Usage: image_fixtures.py DIR
"""

import io
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pillow_heif
from PIL import Image, ImageCms


def scene() -> Image.Image:
    """Return ramps and a sharp red patch, at a size that fills no whole number of blocks."""
    y, x = np.mgrid[:37, :53]
    pixels = np.dstack([x * 4.8, y * 6.9, 255 - (x + y) * 2.8]).astype(np.uint8)
    pixels[9:21, 13:30] = (220, 30, 40)
    return Image.fromarray(pixels)


def swapped_profile() -> bytes:
    """Return sRGB with its red and blue primaries exchanged, which a reader cannot ignore unnoticed."""
    srgb = bytes(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    return srgb.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")


def as_shown(path: Path) -> Image.Image:
    image: Image.Image = Image.open(path)
    if profile := image.info.get("icc_profile"):
        ImageCms.profileToProfile(image, io.BytesIO(profile), ImageCms.createProfile("sRGB"), inPlace=True)
    white = Image.new("RGBA", image.size, "white")
    return Image.fromarray(np.asarray(Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")))


def main(out: Path) -> None:
    pillow_heif.register_heif_opener()
    rgb = scene()
    fading = rgb.copy()
    fading.putalpha(Image.linear_gradient("L").resize(rgb.size))
    files: dict[str, tuple[Image.Image, dict[str, Any]]] = {
        "420.jpg": (rgb, {"subsampling": 2}),
        "422.jpg": (rgb, {"subsampling": 1, "optimize": True}),
        "444.jpg": (rgb, {"subsampling": 0, "quality": 98}),
        "restarts.jpg": (rgb, {"restart_marker_blocks": 2}),
        "progressive.jpg": (rgb, {"progressive": True}),
        "cmyk.jpg": (rgb.convert("CMYK"), {}),
        "profile.jpg": (rgb, {"icc_profile": swapped_profile()}),
        "profile.tiff": (rgb, {"icc_profile": swapped_profile(), "compression": "tiff_lzw"}),
        "lossy.webp": (rgb, {}),
        "alpha.webp": (fading, {}),
        "photo.heic": (rgb.resize((128, 64)), {"quality": 90, "matrix_coefficients": 1, "full_range_flag": 0}),
    }
    for name, (image, options) in files.items():
        image.save(out / name, **options)
        as_shown(out / name).save(out / f"{name}.png", optimize=True)
    as_shown(out / "420.jpg").resize((20, 45), Image.Resampling.BICUBIC).save(out / "resized.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
