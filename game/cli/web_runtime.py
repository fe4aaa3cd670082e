"""pygbag's runtime: where a page finds it, and a copy of it for a site that stands alone."""

import json
import shutil
from pathlib import Path

from solver.work import InputError

HOST = "https://pygame-web.github.io/cdn/"
VERSION, PYTHON = "0.9.3", "3.12"
ABI, API = "cp312", "wasm32_bi_emscripten"  # what the index leaves open in a wheel's name
INDEX = f"index-{VERSION}-{ABI}.json"
INTERPRETER = f"{VERSION}/cpython312"
LIBRARIES = ("numpy", "PIL", "pygame")
FOLDER = "runtime"  # of the copy in a site
USUAL_BYTES = 22_000_000  # for the progress bar, as a build cannot ask the host


def copy(source: Path, site: Path) -> None:
    """Copy what the game needs from a folder laid out like HOST."""
    loader = [f"{VERSION}/pythons.js", f"{VERSION}/cpythonrc.py", INDEX]
    _require(source, [*loader, f"{INTERPRETER}/main.js"])
    try:
        index = json.loads((source / INDEX).read_bytes())
        wheels = [index[name].replace("<abi>", ABI).replace("<api>", API) for name in LIBRARIES]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{source / INDEX} does not name wheels for {', '.join(LIBRARIES)}") from None
    _require(source, wheels)
    interpreter = [
        str(path.relative_to(source)) for path in (source / INTERPRETER).rglob("*") if path.is_file()
    ]
    for name in (*loader, *wheels, *interpreter):
        (site / FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, site / FOLDER / name)


def _require(source: Path, names: list[str]) -> None:
    for name in names:
        if ".." in Path(name).parts or Path(name).is_absolute() or not (source / name).is_file():
            raise InputError(f"{source} has no {name}: --runtime takes a folder laid out like {HOST}")
