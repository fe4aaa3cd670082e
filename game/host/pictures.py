"""Decode picture files on the desktop, as people really save them."""

import io
import logging
import math
import struct
import warnings
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from game.host import colours
from game.host.backdrop import backing
from game.host.refusals import MAX_PIXELS, picture_format, too_many_pixels, undecodable
from solver.work import InputError, T, Work, finish

FORMATS = ("JPEG", "PNG", "GIF", "BMP", "WEBP", "AVIF", "TIFF")
ORIENTATION, SAMPLE_FORMAT = ExifTags.Base.Orientation, ExifTags.Base.SampleFormat
SHORTFALL = 0.9  # a JPEG shrinks by halves for free, which is worth ending a little under the size asked for
PHOTO_PIXELS = (
    52_000_000  # 208 MB, and as much again to turn it upright; a 50-megapixel camera keeps them all
)
WHITES = (1, 2**8 - 1, 2**16 - 1, 2**31 - 1, 2**32 - 1)  # what programs take for white in 32 bits
HEADROOM = 16  # how far above a white of 1 the highlights of a float picture may go
DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    SyntaxError,
    RuntimeError,
    TypeError,
    LookupError,
    struct.error,
    zlib.error,
)

Image.MAX_IMAGE_PIXELS = MAX_PIXELS
warnings.filterwarnings("ignore", module=r"PIL\.")  # they concern metadata, or a size that we refuse anyway


def open_picture(path: Path | str, longest: int | None = None, trim: bool = True) -> Image.Image:
    """Return an upright sRGB picture in mode RGB, with no metadata and no side over `longest`.

    Transparent parts get a backdrop, and `trim` cuts off transparent margins.
    Raises InputError with the file's name and the cause.
    """
    return _read(Path(path), lambda size: longest or max(size), trim)[0]


def open_photo(path: Path) -> tuple[Image.Image, float]:
    """A photo to measure in, halved until it fits in memory, and how many times larger the file's is."""

    def fitting(size: tuple[int, int]) -> int:
        halvings = max(0, math.ceil(math.log(size[0] * size[1] / PHOTO_PIXELS, 4)))
        return -(-max(size) >> halvings)

    photo, longest = _read(path, fitting, trim=False)
    return photo, longest / max(photo.size)


def _read(path: Path, limit: Callable[[tuple[int, int]], int], trim: bool) -> tuple[Image.Image, int]:
    """The picture with no side over the limit for its size, and the file's longer side."""
    try:
        with _open(path) as file:
            _check_size(*(size := file.size))
            picture = _clean(file, limit(size))
        return finish(backing(picture, path.name, trim)) if picture.mode == "RGBA" else picture, max(size)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise too_many_pixels(path.name) from None
    except MemoryError:
        raise InputError(f"{path.name} is too large for this computer's memory") from None
    except DAMAGE as error:
        if isinstance(error, OSError) and error.filename:
            raise InputError(f"{path.name} cannot be opened: {error.strerror}") from None
        raise undecodable(path.name, path) from error


def working_on(work: Callable[[Image.Image], Work[T]], longest: int, path: Path) -> Work[T]:
    """Decode a picture and work on it, as a worker process does."""
    return work(open_picture(path, longest))


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Image.DecompressionBombError


def _open(path: Path) -> Image.Image:
    kind = picture_format(path)
    if kind in ("HEIC", "AVIF"):
        return _open_heif(path)
    try:
        return Image.open(path, formats=FORMATS)
    except UnidentifiedImageError:
        return _open_deep_tiff(path) if kind == "TIFF" else _open_heif(path)


def _open_heif(path: Path) -> Image.Image:
    """HEIC or AVIF. Only libheif reports their colour tags, and only Pillow decodes AVIF."""
    import pi_heif  # only now: loading it costs as much as decoding a small photo

    file = pi_heif.open_heif(path, convert_hdr_to_8bit=False)
    _check_size(*file.size)
    profile, tags = file.info.get("icc_profile"), file.info.get("nclx_profile", {})
    space = tags.get("color_primaries", 1), tags.get("transfer_characteristics", 1)
    by_tags = not colours.is_srgb(*space) and (not profile or space[1] in (colours.PQ, colours.HLG))
    orientation = 1  # libheif turns what it decodes
    if "avif" in file.mimetype:
        with Image.open(path, formats=["AVIF"]) as avif:
            pixels, orientation = np.asarray(avif), _orientation(avif)
    else:
        pixels = np.asarray(file)
    pixels = np.atleast_3d(pixels)
    if by_tags:
        grey = pixels.shape[2] < 3
        colour = np.dstack([pixels[..., :1], pixels[..., :1], pixels]) if grey else pixels
        return _from_pixels(finish(colours.converting(colour, *space)), None, orientation)
    return _from_pixels(
        pixels if pixels.dtype == np.uint8 else (pixels >> 8).astype(np.uint8), profile, orientation
    )


def _open_deep_tiff(path: Path) -> Image.Image:
    """Of float and 32-bit TIFFs, Pillow reads only some grey ones."""
    import tifffile

    logging.getLogger("tifffile").disabled = True  # it reports damage there as well as by raising
    with tifffile.TiffFile(path) as file:
        page = file.pages.first
        _check_size(page.imagewidth, page.imagelength)
        if page.photometric not in (tifffile.PHOTOMETRIC.MINISBLACK, tifffile.PHOTOMETRIC.RGB):
            raise ValueError("neither grey nor RGB")
        if not (
            page.compression in tifffile.TIFF.DECOMPRESSORS and page.predictor in tifffile.TIFF.UNPREDICTORS
        ):
            raise InputError(
                f"{path.name} is a compressed 32-bit TIFF: save it uncompressed, or with 16 bits"
            )
        samples = np.atleast_3d(np.moveaxis(page.asarray(), page.axes.find("S"), -1))[..., :4]
        return _from_pixels(_eight_bit(samples), page.iccprofile, page.tags.valueof(ORIENTATION, 1))


def _from_pixels(pixels: NDArray[np.uint8], profile: bytes | None, orientation: int) -> Image.Image:
    picture = Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)
    picture.info["icc_profile"] = profile
    picture.getexif()[ORIENTATION] = int(orientation)
    return picture


def _clean(file: Image.Image, longest: int) -> Image.Image:
    """Return the picture in mode RGB, or RGBA if it may have transparent parts."""
    file.draft(None, _shrunk(file.size, round(longest * SHORTFALL)) if longest < max(file.size) else None)
    file.load()  # some formats turn the picture as they load, and then drop its orientation
    picture = _plain(file)
    picture = picture._new(picture.im)  # the same pixels, with nothing of the file attached
    if longest < max(picture.size):
        picture = picture.resize(_shrunk(picture.size, longest), Image.Resampling.BICUBIC, reducing_gap=1.5)
    alpha = picture.getchannel("A") if picture.mode in ("LA", "RGBA") else None
    picture = _to_srgb(picture.convert(picture.mode[:-1]) if alpha else picture, file.info.get("icc_profile"))
    if alpha:
        picture.putalpha(alpha)
    picture.info = {}
    picture.getexif()[ORIENTATION] = _orientation(file)
    ImageOps.exif_transpose(picture, in_place=True)
    picture.getexif().clear()
    return picture


def _orientation(file: Image.Image) -> int:
    try:
        return int(file.getexif().get(ORIENTATION, 1))
    except DAMAGE:
        return 1  # the pixels are none the worse for broken EXIF


def _shrunk(size: tuple[int, int], longest: int) -> tuple[int, int]:
    shrink = min(1, longest / max(size))
    return max(1, round(size[0] * shrink)), max(1, round(size[1] * shrink))


def _plain(picture: Image.Image) -> Image.Image:
    """Return a picture in a mode that can be resampled and colour-managed: L, LA, RGB, RGBA or CMYK."""
    if picture.mode == "F" or picture.mode.startswith("I"):  # deep grey, which Pillow would clip
        samples = np.asarray(picture)
        unsigned = picture.mode == "I" and getattr(picture, "tag_v2", {}).get(SAMPLE_FORMAT, (1,)) == (1,)
        return Image.fromarray(_eight_bit(samples.view(np.uint32) if unsigned else samples))
    plain = "L" if picture.mode in ("1", "L", "LA") else "CMYK" if picture.mode == "CMYK" else "RGB"
    plain += "A" * picture.has_transparency_data
    return picture if picture.mode == plain else picture.convert(plain)


def _eight_bit(samples: NDArray[Any]) -> NDArray[np.uint8]:
    """Scale deep samples. Nothing in a file says what is white in 32 bits, so the brightest sample must."""
    values = np.nan_to_num(samples.astype(np.float32), copy=False, posinf=0, neginf=0)
    if samples.dtype.kind == "u" and samples.itemsize <= 2:
        white = float(np.iinfo(samples.dtype).max)
    elif samples.dtype.kind == "f" and np.percentile(values, 99) <= HEADROOM:
        white = 1
    else:
        peak = float(values.max())
        white = next((white for white in WHITES if peak <= np.float32(white)), peak)
    return np.asarray(values.clip(0, white) * (255 / white) + 0.5).astype(np.uint8)


def _to_srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    with suppress(OSError, ImageCms.PyCMSError):  # viewers ignore a broken profile too
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile)) if profile else None
        if source and not ImageCms.getProfileDescription(source).startswith("sRGB"):
            transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), picture.mode, "RGB")
            return transform.apply_in_place(picture) if picture.mode == "RGB" else transform.point(picture)
    return picture if picture.mode == "RGB" else picture.convert("RGB")
