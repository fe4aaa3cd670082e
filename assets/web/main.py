"""The browser's entry point. page/runtime.js adds it to pygbag's start-up code, in place of the installer."""

import asyncio
import gc
import importlib
import json
import platform
import sys
import traceback

import embed
import platform_wasm.todo


def patch_platform():
    """pygbag's stand-ins for missing modules. Clearing import caches is slow, and none is stale yet."""
    clear, importlib.invalidate_caches = importlib.invalidate_caches, lambda: None
    patches = platform_wasm.todo.patch()
    importlib.invalidate_caches = clear
    return patches


async def receive(page, name):
    """Wait for the files of an archive, and return their folder."""
    folder = f"/data/{name}"
    while not page.deliver(name, folder):
        await asyncio.sleep(0)
    return folder


async def install(page, library):
    folder = await receive(page, library)
    sys.path.insert(0, folder)
    platform.explore(folder)  # has the browser compile its extension modules
    while embed.preloading() > 0:
        await asyncio.sleep(0)


async def play(page):
    global app  # for the browser's console, and for the tests
    from game.host.browser import BrowserHost
    from game.ui.app import App
    from game.ui.launch import Launch

    host = BrowserHost(page)
    app = App(host, Launch(code=host.shared_code))
    if not host.shared_code:
        while app.waiting:  # the page's gallery stays until the start screen can replace it
            app.frame(drawn=False)
            await asyncio.sleep(0)
        app.screen.take_over(*json.loads(page.handOver(bool(app.screen.saved))))
    gc.enable()
    await app.run()


async def import_site(_path):
    """pygbag's loader calls this."""
    page = platform.window.jagsaw
    try:
        patches = patch_platform()
        for module in ("PIL.Image", "numpy", "pygame"):  # as they arrive; pygame looks for numpy
            await install(page, module.partition(".")[0])
            importlib.import_module(module)
        patches["pygame"]()
        sys.path.insert(0, await receive(page, "game") + "/assets")
        await play(page)
    except Exception:
        page.crashed(traceback.format_exc())
