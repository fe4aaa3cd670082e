"""Decode picture files on the desktop, as people really save them."""

import io
import warnings
from pathlib import Path

from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from game.host.refusals import MAX_PIXELS, too_many_pixels, undecodable
from solver.work import InputError

FORMATS = ("JPEG", "PNG", "GIF", "BMP", "WEBP", "AVIF", "TIFF")
ORIENTATION = ExifTags.Base.Orientation
SHORTFALL = 0.9  # a JPEG shrinks by halves for free, which is worth ending a little under the size asked for

Image.MAX_IMAGE_PIXELS = MAX_PIXELS
warnings.filterwarnings("ignore", module=r"PIL\.")  # they concern metadata, or a size that we refuse anyway


def open_picture(path: Path | str, longest: int | None = None) -> Image.Image:
    """Return an upright sRGB picture in mode RGB, with no metadata and no side over `longest`.

    Transparent parts become white. Raises InputError with the file's name and the cause.
    """
    path = Path(path)
    try:
        with _open(path) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            return _clean(picture, longest or max(picture.size))
    except Image.DecompressionBombError:
        raise too_many_pixels(path.name) from None
    except MemoryError:
        raise InputError(f"{path.name} is too large for this computer's memory") from None
    except (OSError, EOFError, ValueError, SyntaxError, RuntimeError, TypeError) as error:
        if isinstance(error, OSError) and error.filename:
            raise InputError(f"{path.name} cannot be opened: {error.strerror}") from None
        raise undecodable(path.name, path) from error


def _open(path: Path) -> Image.Image:
    try:
        return Image.open(path, formats=FORMATS)
    except UnidentifiedImageError:
        import pillow_heif  # only now: loading it costs as much as decoding a small photo

        pillow_heif.register_heif_opener()
        return Image.open(path, formats=["HEIF"])


def _clean(file: Image.Image, longest: int) -> Image.Image:
    file.draft(None, _shrunk(file.size, round(longest * SHORTFALL)) if longest < max(file.size) else None)
    file.load()  # some formats turn the picture as they load, and then drop its orientation
    picture = _opaque(_eight_bit(file))
    # Resizing always makes a copy, so nothing of the file's metadata stays attached.
    picture = picture.resize(_shrunk(picture.size, longest), Image.Resampling.BICUBIC, reducing_gap=1.5)
    if profile := file.info.get("icc_profile"):
        picture = _to_srgb(picture, profile)
    picture.info = {}
    picture.getexif()[ORIENTATION] = file.getexif().get(ORIENTATION, 1)
    ImageOps.exif_transpose(picture, in_place=True)
    picture.getexif().clear()
    return picture if picture.mode == "RGB" else picture.convert("RGB")


def _shrunk(size: tuple[int, int], longest: int) -> tuple[int, int]:
    shrink = min(1, longest / max(size))
    return max(1, round(size[0] * shrink)), max(1, round(size[1] * shrink))


def _eight_bit(picture: Image.Image) -> Image.Image:
    """Scale deep grey, which Pillow would clip."""
    if picture.mode == "F" or picture.mode.startswith("I"):
        deep = picture.convert("F")
        white = 1 if picture.mode == "F" else 65535
        return deep.point(lambda value: value * (255 / white) + 0.5).convert("L")
    return picture


def _opaque(picture: Image.Image) -> Image.Image:
    """Return a picture in a mode that can be resampled and colour-managed: L, RGB or CMYK."""
    plain = "L" if picture.mode in ("1", "L", "LA") else "CMYK" if picture.mode == "CMYK" else "RGB"
    if picture.has_transparency_data:
        layer = picture.convert("RGBA")
        paper = Image.new(plain, picture.size, "white")
        paper.paste(layer, mask=layer)
        return paper
    return picture if picture.mode == plain else picture.convert(plain)


def _to_srgb(picture: Image.Image, profile: bytes) -> Image.Image:
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if ImageCms.getProfileDescription(source).startswith("sRGB"):
            return picture
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), picture.mode, "RGB").point(
            picture
        )
    except (OSError, ImageCms.PyCMSError):
        return picture  # viewers ignore a broken profile too
