"""Drawing the table: sprites, camera, caches and animation."""
