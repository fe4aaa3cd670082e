"""Where puzzles come from: cut from a picture by a recipe, or lifted off photos of real pieces."""
