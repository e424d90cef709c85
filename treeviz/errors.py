class TreevizError(ValueError):
    """Every refusal. The message names the cause and the way out."""
