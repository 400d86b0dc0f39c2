"""Draw the files in internal/imagefile/testdata, in the formats that Go cannot write.

A NAME.png holds what NAME should decode to. Usage: image_fixtures.py DIR
"""

import io
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pillow_heif
import tifffile
from PIL import ExifTags, Image, ImageCms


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


def write_stacks(out: Path) -> None:
    """Write two pictures of two channels each. Channel c of picture z is bright in its square at (2c, 2z)."""
    stack = np.full((2, 2, 4, 4), 100, np.uint16)
    for z, c in np.ndindex(2, 2):
        stack[z, c, 2 * z : 2 * z + 2, 2 * c : 2 * c + 2] = 3000
    tables = np.zeros((2, 3, 256), np.uint8)
    tables[0, 2] = tables[1, 0] = np.arange(256)
    tifffile.imwrite(out / "stack-imagej.tiff", stack, imagej=True, metadata={"axes": "ZCYX", "LUTs": list(tables)})
    tifffile.imwrite(out / "stack-truncated.tiff", stack, imagej=True, truncate=True, metadata={"axes": "ZCYX"})
    by_channel = stack.swapaxes(0, 1)
    grey: dict[str, Any] = {"photometric": "minisblack", "metadata": {"axes": "CZYX"}}
    tifffile.imwrite(out / "stack-ome.tiff", by_channel, ome=True, **grey)
    tifffile.imwrite(out / "stack-shaped.tiff", by_channel, bigtiff=True, byteorder=">", **grey)


def write_sample_types(out: Path) -> None:
    """Write the ramp 0, 1, 2, ... over 20 by 18 pixels, in several types and codings."""
    ramp = np.arange(18 * 20).reshape(18, 20)
    for name, options in {
        "uint16": {"compression": "lzw", "predictor": True, "byteorder": ">"},
        "int32": {"compression": "zlib", "predictor": True, "tile": (16, 16)},
        "float16": {"compression": "zlib", "rowsperstrip": 5},
        "float32": {"compression": "zlib", "predictor": True, "bigtiff": True},
        "float64": {"compression": "zlib", "predictor": True, "tile": (16, 16)},
    }.items():
        tifffile.imwrite(out / f"ramp-{name}.tiff", ramp.astype(name), **options)
    tifffile.imwrite(out / "ramp-uint12.tiff", ramp.astype(np.uint16), bitspersample=12)
    four_bands = np.dstack([np.asarray(scene()), np.full((37, 53), 60, np.uint8)])
    colour: dict[str, Any] = {"photometric": "rgb", "extrasamples": ["unspecified"], "compression": "zlib"}
    tifffile.imwrite(out / "planar.tiff", four_bands.transpose(2, 0, 1), planarconfig="separate", **colour)
    scene().save(out / "planar.tiff.png", optimize=True)


def write_phone_photo(out: Path) -> None:
    """Write a HEIC file as phones do: in tiles, turned, with a preview, a colour profile and Exif."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.DateTime] = "2024:05:06 07:08:09"
    photo = pillow_heif.from_pillow(scene().resize((512, 384)))
    photo.info["thumbnails"] = [256]
    photo.save(out / "phone.heic", quality=40, tile_size=128, exif=exif.tobytes(), icc_profile=swapped_profile())


def write_heic_kinds(out: Path) -> None:
    """Write small HEIC files of odd sizes, which are coded with a margin and cropped."""
    rgb = scene().resize((131, 67))
    fading = rgb.copy()
    fading.putalpha(Image.linear_gradient("L").resize(rgb.size))
    mirrored = Image.Exif()
    mirrored[ExifTags.Base.Orientation] = 7
    deep = pillow_heif.from_bytes("RGB;16", rgb.size, (np.asarray(rgb).astype(np.uint16) * 257).tobytes())
    deep.save(out / "10-bit.heic", chroma=422, matrix_coefficients=9)
    pillow_heif.from_pillow(rgb).save(out / "mirrored.heic", exif=mirrored.tobytes())
    fading.save(out / "alpha.heic", chroma=444)
    rgb.convert("L").save(out / "grey.heic")
    rgb.save(out / "unmixed.heic", chroma=444, matrix_coefficients=0)
    for name in ("10-bit", "mirrored", "alpha", "grey", "unmixed"):
        as_shown(out / f"{name}.heic").save(out / f"{name}.heic.png", optimize=True)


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
        "progressive-restarts.jpg": (rgb, {"progressive": True, "restart_marker_blocks": 2, "quality": 95}),
        "cmyk.jpg": (rgb.convert("CMYK"), {}),
        "profile.jpg": (rgb, {"icc_profile": swapped_profile()}),
        "profile.tiff": (rgb, {"icc_profile": swapped_profile(), "compression": "tiff_lzw"}),
        "cmyk.tiff": (rgb.convert("CMYK"), {"compression": "tiff_adobe_deflate"}),
        "grey-alpha.tiff": (fading.convert("LA"), {"compression": "tiff_adobe_deflate"}),
        "jpeg.tiff": (rgb, {"compression": "jpeg", "quality": 90}),
        "fax.tiff": (rgb.convert("1"), {"compression": "group4"}),
        "packbits.tiff": (rgb.quantize(16), {"compression": "packbits"}),
        "lossy.webp": (rgb, {}),
        "alpha.webp": (fading, {}),
        "photo.heic": (rgb.resize((128, 64)), {"quality": 90, "matrix_coefficients": 1, "full_range_flag": 0}),
    }
    for name, (image, options) in files.items():
        image.save(out / name, **options)
        as_shown(out / name).save(out / f"{name}.png", optimize=True)
    write_stacks(out)
    write_sample_types(out)
    write_phone_photo(out)
    write_heic_kinds(out)
    as_shown(out / "420.jpg").resize((20, 45), Image.Resampling.BICUBIC).save(out / "resized.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
