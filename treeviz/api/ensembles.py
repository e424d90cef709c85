"""An `Ensemble` is a whole forest or booster, and `open_tree` opens a model's file."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from treeviz.api.predicting import Predictor, Rows, write
from treeviz.api.readable import Explanation
from treeviz.api.trees import SAVED, Tree
from treeviz.console import for_console
from treeviz.data.feature import Label
from treeviz.draw.slides import arranged_for
from treeviz.engine.ensembles.fitted import FittedEnsemble
from treeviz.engine.training import Training
from treeviz.export import saved_ensembles
from treeviz.files.sources import File, content_of
from treeviz.importing.opening import open_model
from treeviz.messages import ENGLISH, Text, msg
from treeviz.phrase import models
from treeviz.phrase.document import Heading, Paragraph, as_html, as_text

PREVIEW, PREVIEW_NODES = (760, 300), 7  # a notebook shows this much of the first tree: its size in points, its nodes


class Ensemble(Predictor):
    """An `Ensemble` predicts as its model does, and says why. `from_sklearn` and `open_tree` make one.

    `trees` lists its trees round by round. A booster of three classes or more has one for each class in every round.
    """

    def __init__(
        self,
        model: FittedEnsemble,
        trainings: Sequence[Callable[[], Training] | Text] = (),
        frame: pd.DataFrame | None = None,
    ) -> None:
        """Wrap one of the engine's ensembles. For each tree, `trainings` finds its rows or says why it has none."""
        super().__init__(model, None, frame)
        self.trees = list(map(Tree, model.trees, trainings or [SAVED] * len(model.trees)))

    def explain_row(self, row: Rows, positive: Label | None = None, *, language: str = ENGLISH) -> Explanation:
        """Explain one row's prediction by its `waterfall`."""
        return self.waterfall(row, positive, language=language)

    def to_dict(self) -> dict[str, Any]:
        """Return the data that `save` writes."""
        return saved_ensembles.to_dict(self._model)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the ensemble as JSON, which `open_tree` and the app read."""
        write(Path(path), saved_ensembles.to_json(self._model))

    def __repr__(self) -> str:
        return as_text([Paragraph(models.summary(self._model)), models.feature_grid(self._model)])

    def __str__(self) -> str:
        return for_console(repr(self))

    def _repr_html_(self) -> str:
        summary, first = Paragraph(models.summary(self._model), "lead"), Heading(msg("The top of its first tree"))
        picture = arranged_for(self.trees[0]._picture(PREVIEW_NODES), PREVIEW)
        return str(as_html([summary, models.feature_grid(self._model), first], True)) + picture.svg


def open_tree(path: File) -> Tree | Ensemble:
    """Open what `save` wrote, or the JSON of XGBoost or the text of LightGBM. Neither library is needed.

    It draws and predicts, but has no rows to explain its nodes with. A pickle is never opened.
    """
    model = open_model(content_of(path))
    return Ensemble(model) if isinstance(model, FittedEnsemble) else Tree(model)
