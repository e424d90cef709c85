"""These tabs take an opened model apart: one of its trees, one row's sum, and its error round by round."""

import streamlit as st

from treeviz.arrays import Floats
from treeviz.draw.charts import evaluation
from treeviz.draw.marks import Marks
from treeviz.engine.training import Training
from treeviz.explain.conditions import rule_of
from treeviz.explain.error_curves import by_round
from treeviz.explain.gradients import GradientReport
from treeviz.explain.row_sum import RowSum
from treeviz.messages import Text, msg, tr
from treeviz.phrase import answers, row_sum, words, xgboost
from treeviz.phrase.document import Bullets, Paragraph
from treeviz.phrase.report import node_summary
from treeviz.phrase.targets import wording
from treeviz.ui.pages.ensembles import members, settings
from treeviz.ui.widgets import canvas, display, downloads
from treeviz.ui.widgets.controls import setter
from treeviz.workspace.derived.framing import Space
from treeviz.workspace.derived.predictor import Predictor
from treeviz.workspace.derived.study import Study

MEMBER_TAB = "member"


def is_open(study: Study) -> bool:
    return study.opened_model is not None and not study.view.answering


def has_rows(study: Study) -> bool:
    return study.opened_model is not None and study.opened_model.rows is not None


def has_target(study: Study) -> bool:
    return study.opened_model is not None and study.opened_model.has_target


def _output(predictor: Predictor) -> int:
    return (predictor.positive or 0) if predictor.model.trees_a_round > 1 else 0


def one_tree(study: Study) -> Text:
    predictor = Predictor(study)
    model, output = predictor.model, _output(predictor)
    number = max(1, study.step(len(model)))
    member = (number - 1) * model.trees_a_round + output
    tree, training = model.trees[member], predictor.gradients_of(member)
    index = study.selected(tree)
    picture, details = st.columns([6, 5], gap="medium")
    with details:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if len(model) > 1:
                st.number_input(
                    tr("Tree (1 to {last:,})", last=len(model)),
                    1,
                    len(model),
                    **members.number_arguments(study, len(model)),
                )
            settings.class_choice(model, output)
        if isinstance(training, Training):
            report = predictor.cache.get(GradientReport, training, tree, index)
            members.show_gradients(study, report)
            finding = xgboost.headline(report)
        else:
            rule = rule_of(tree, index).items()
            display.show(
                Bullets([answers.line(tree.schema.features[feature], condition) for feature, condition in rule])
            )
            display.show(Paragraph(node_summary(tree, index)))
            display.aside(training)
            finding = words.about_node(
                tree, index, msg("This node splits on {split}."), msg("This leaf gives {prediction}.")
            )
    with picture:
        drawn = canvas.show("forest-tree", tree, Space(560, 430), Marks(index), setter("node"), cache=predictor.cache)
        if predictor.opened and predictor.opened.model.xgboost and tree.is_weighted:
            display.aside(xgboost.COVER)
        downloads.menu("forest-tree", drawn, is_member=len(model.trees) > 1)
    return (
        words.titled(msg("In tree {number} of {total:,}", number=number, total=len(model)), finding)
        if len(model) > 1
        else finding
    )


def whole_page(study: Study) -> None:
    """Draw one of the model's trees in place of the Tree page's own."""
    first_line = st.empty()
    headline = one_tree(study)
    with first_line:
        display.lead(headline)


def one_row(study: Study) -> Text:
    predictor = Predictor(study)
    table = predictor.training
    line = min(study.view.row, len(table)) - 1
    total = predictor.cache.work(msg("Scoring"), RowSum.of, predictor.model, table, line, is_large=True)
    members.show_sum(predictor.cache, total, len(table), _output(predictor))
    return row_sum.headline(total)


def errors(study: Study) -> Text:
    predictor = Predictor(study)
    tables = {msg("Test"): predictor.test, msg("The table's rows"): predictor.training}
    model, measure = predictor.model, predictor.schema.target.mean_error
    curves: dict[Text, Floats] = {
        name: predictor.cache.work(msg("Scoring"), by_round, model, table, measure, is_large=True)
        for name, table in tables.items()
        if table is not None
    }
    display.plot(evaluation.errors_of_model(predictor.schema, curves), "curves", fills_window=True)
    if not predictor.test:
        display.aside(msg("On its own rows, a model's error falls even as it overfits. Add a test file on Evaluate."))
    phrases, curve = wording(predictor.schema), next(iter(curves.values()))
    return msg(
        "The {measure} goes from {first} with the first round to {last} with all {count:,}.",
        measure=phrases.error_name,
        first=phrases.error(curve.item(0)),
        last=phrases.error(curve.item(-1)),
        count=len(model),
    )
