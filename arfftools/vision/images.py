"""Loading and saving images. Once loaded, every image is upright 8-bit RGB or grey."""

import io
import struct
import threading
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageOps, UnidentifiedImageError

from arfftools.core.atomic import PathLike, atomic_output, open_input
from arfftools.core.errors import ArffToolsError, DataError, UsageError
from arfftools_native.arrays import Bytes

MAX_PIXELS = 120_000_000
# Named, because Pillow hands some other formats, such as PostScript, to programs that run them.
_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "TIFF", "PPM", "WEBP", "TGA")
# Scans and JPEGs of grey photos differ between channels by a few levels.
_GREY_CHANNEL_SPREAD = 8
_JPEG_SCAN, _JPEG_END = b"\xff\xda", b"\xff\xd9"
_JPEG_FILLER, _JPEG_BLOCK = bytes(range(0, 250, 7)), 16
_warning_filters = threading.Lock()


def open_image(path: PathLike) -> Image.Image:
    """The decoded, upright image in the file's own mode. The content decides the format, not the name."""
    too_large = DataError(
        f"the image has more than {MAX_PIXELS // 10**6} megapixels", where=path, hint="scale it down first"
    )
    try:
        with open_input(path) as stream:
            with _warning_filters, warnings.catch_warnings():
                warnings.simplefilter("ignore", Image.DecompressionBombWarning)
                Image.open(stream, formats=_FORMATS).verify()  # Decoding skips a PNG's checksums.
                image: Image.Image = Image.open(stream, formats=_FORMATS)
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            try:
                image.load()
            except OSError:
                stream.seek(0)
                if image.format not in ("JPEG", "MPO") or not (finished := _finished_jpeg(stream.read())):
                    raise
                image = finished
            ImageOps.exif_transpose(image, in_place=True)
        return image
    except ArffToolsError:
        raise
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        hint = "use JPEG, PNG, PPM/PGM, TGA, BMP, GIF, TIFF or WebP"
        raise DataError("this is not an image in a known format", where=path, hint=hint) from error
    except (OSError, ValueError, SyntaxError, EOFError, struct.error) as error:
        raise DataError(f"the image is damaged: {error}", where=path, hint="copy the file again") from error


def load_image(path: PathLike, *, background: int = 255) -> Bytes:
    """Read a picture, turned upright as its EXIF data says.

    Parameters
    ----------
    path
        A JPEG, PNG, PPM, PGM, TGA, BMP, GIF, TIFF or WebP file.
    background
        The grey level that wholly transparent pixels get.

    Returns
    -------
    array of (height, width, 3)
        Red, green and blue, from 0 to 255.
    """
    return _eight_bit(open_image(path), "RGB", background)


def load_grey(path: PathLike, *, background: int = 255) -> Bytes:
    """A (height, width) array, equal to `to_grey(load_image(path))`."""
    return _eight_bit(open_image(path), "L", background)


def as_rgb(image: ArrayLike | PathLike) -> Bytes:
    """RGB from a path, or from a grey, RGB or RGBA array of 0 to 255 (or of floats from 0 to 1)."""
    if isinstance(image, str) or hasattr(image, "__fspath__"):
        return load_image(image)  # type: ignore[arg-type]
    pixels = np.asarray(image.convert("RGB") if isinstance(image, Image.Image) else image)
    if pixels.ndim == 2:
        pixels = pixels[..., None]
    if pixels.ndim != 3 or pixels.shape[2] not in (1, 3, 4) or pixels.size == 0:
        raise DataError(f"an image needs shape (height, width) or (height, width, 3), not {np.shape(image)}")
    channels = pixels.repeat(3, axis=2) if pixels.shape[2] == 1 else pixels[..., :3]
    return np.ascontiguousarray(_to_bytes(channels))


def to_grey(pixels: Bytes) -> Bytes:
    """Luma, 0.299 R + 0.587 G + 0.114 B. A grey array is returned as it is."""
    return pixels if pixels.ndim == 2 else np.array(Image.fromarray(pixels).convert("L"))


def is_colour(pixels: Bytes) -> bool:
    """False for a grey image, also one that is stored in three channels."""
    if pixels.ndim == 2:
        return False
    step = max(1, max(pixels.shape[:2]) // 200)
    return bool(np.mean(np.ptp(pixels[::step, ::step], axis=2) > _GREY_CHANNEL_SPREAD) > 0.01)


def save_image(pixels: Bytes, path: PathLike) -> None:
    """Write a picture, whole or not at all.

    Parameters
    ----------
    pixels
        A grey or RGB array of bytes.
    path
        Its ending, such as .png, .jpg or .ppm, chooses the format.
    """
    kind = Image.registered_extensions().get(Path(path).suffix.lower())
    if kind not in _FORMATS:
        raise UsageError("the name does not end like an image's", where=path, hint="use .png, .jpg or .ppm")
    with atomic_output(path) as stream:
        # On photos, zlib's higher levels take several times as long to save a tenth.
        Image.fromarray(pixels).save(stream, kind, quality=92, compress_level=1)


def _finished_jpeg(content: bytes) -> Image.Image | None:
    """A JPEG that lacks its end, if that costs no more than its last row of blocks.

    Given the end marker, the decoder makes up whatever is missing. Where that begins shows when it is given
    other bytes to go on with, or as the middle grey of blocks that it never reached. A progressive
    file must have come to its finest level of detail.
    """
    scan = content[content.rfind(_JPEG_SCAN) + 2 :]
    header = scan[: int.from_bytes(scan[:2])]
    if len(header) < 2 or header[-2] != 63 or header[-1] & 15:  # A progressive file with more detail to come.
        return None
    ended, continued = (
        Image.open(io.BytesIO(content + filler + _JPEG_END), formats=["JPEG"])
        for filler in (b"", _JPEG_FILLER)
    )
    above = (0, 0, ended.width, max(ended.height - _JPEG_BLOCK - 1, 1))  # Colour bleeds up by a pixel.
    kept, other = (np.asarray(image.crop(above)) for image in (ended, continued))
    return ended if np.array_equal(kept, other) and (kept[-1, -_JPEG_BLOCK:] != 128).any() else None


def _eight_bit(image: Image.Image, mode: str, background: int) -> Bytes:
    if image.mode in ("I", "F") or image.mode.startswith("I;16"):  # Pillow would clip these, not scale them.
        levels = np.asarray(image)
        deep = levels if image.mode == "F" else levels.clip(0, 65535).astype(np.uint16)
        image = Image.fromarray(_to_bytes(deep))
    if not image.has_transparency_data:
        return np.array(image if image.mode == mode else image.convert(mode))
    image = image.convert("RGBA")
    pixels, hidden = np.array(image.convert(mode)), np.asarray(image.getchannel("A")) == 0
    if not hidden.all():  # Many TGA and BMP writers leave an unused alpha channel at zero.
        pixels[hidden] = background
    return pixels


def _to_bytes(levels: np.ndarray) -> Bytes:
    if levels.dtype == np.uint8:
        return levels
    if levels.dtype.kind not in "buif" or not 0 <= levels.min() <= levels.max() <= 65535:
        raise DataError("pixel values must run from 0 to 255, or from 0.0 to 1.0")
    if levels.dtype == np.uint16 or levels.max() > 255:
        white = 65535
    else:
        white = 1 if levels.dtype.kind in "bf" and levels.max() <= 1 else 255
    scaled: Bytes = np.rint(levels * np.float32(255 / white)).astype(np.uint8)
    return scaled
