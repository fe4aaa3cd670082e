"""The desktop and the browser: the only code that differs between them."""
