from treeviz.messages import Text


class TreevizError(ValueError):
    """Every refusal. The message names the cause and the way out."""

    def __init__(self, message: Text = "", *details: object) -> None:
        super().__init__(str(message), *details)
        self.message = message  # as a record, to be shown later or within another message
