# /// script
# dependencies = ["pygame-ce", "numpy", "pillow", "!typing_extensions"]
# ///
"""The browser's entry point. pygbag installs the wheels above, then runs this."""

import asyncio
import platform
import traceback


async def main():
    global app  # for the browser's console, and for the tests
    page = platform.window.jagsaw
    try:
        page.reached("game")
        await asyncio.sleep(0)
        # pygbag links a wheel only if this file imports it.
        import numpy  # noqa: F401
        import PIL.Image  # noqa: F401
        import pygame  # noqa: F401

        await asyncio.sleep(0)
        from game.host.browser import BrowserHost
        from game.ui.app import App
        from game.ui.launch import Launch

        host = BrowserHost(page)
        app = App(host, Launch(code=host.shared_code))
        await app.run()
    except Exception:
        page.crashed(traceback.format_exc())


asyncio.run(main())
