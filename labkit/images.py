"""Still images, and folders of them, as upright 8-bit RGB."""

import re
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from labkit.errors import InputError
from labkit.files import existing_file

SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".pgm", ".ppm", ".pbm", ".webp"}
FRAME_FOLDERS = ("img", "input", "img1")  # where OTB, CDnet and MOTChallenge keep their frames
MAX_PIXELS = 64_000_000  # above 8K video and 50-megapixel photographs


def image_files(folder: Path | str) -> list[Path]:
    """The frames in a folder, in natural order: 2.png comes before 10.png."""
    folder = Path(folder)
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    # A data set's own folder comes first: CDnet keeps pictures that are not frames beside it.
    for place in (*(folder / name for name in FRAME_FOLDERS), folder):
        files = [file for file in place.glob("[!.]*") if file.suffix.lower() in SUFFIXES]
        if files:
            return sorted(files, key=_natural_order)
    raise InputError(f"{folder}: the folder holds no images")


def _natural_order(path: Path) -> tuple[list[int | str], str]:
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if i % 2 else part for i, part in enumerate(parts)], path.name


def check_size(path: Path, height: int, width: int) -> None:
    if height * width > MAX_PIXELS:
        raise InputError(f"{path}: {width}x{height} is over the limit of {MAX_PIXELS:,} pixels")


def read_image(path: Path | str) -> np.ndarray:
    """One image as (H, W, 3) uint8, turned as its EXIF tag says."""
    path = existing_file(path)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
            check_size(path, image.height, image.width)
            upright = ImageOps.exif_transpose(image)
            if not upright.mode.startswith("I"):
                return np.array(upright.convert("RGB"))
            # Pillow would clip 16-bit grey and not scale it. Rounding up keeps a mask of 0 and 1.
            return np.dstack([np.ceil(np.array(upright) / 257).astype(np.uint8)] * 3)
    except InputError:
        raise
    except Exception:  # each of Pillow's decoders fails in its own way
        raise InputError(f"{path}: not a readable image; it may be damaged or cut short") from None
