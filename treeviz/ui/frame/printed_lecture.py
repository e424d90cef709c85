"""A lecture on paper: each slide's words, with the tree, the table or the calculation of its view."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.explain.curves import Chord, Curves
from treeviz.explain.ranking import gain_table
from treeviz.explain.results import Results
from treeviz.export import printing, worksheets
from treeviz.messages import Text, joined, msg
from treeviz.phrase import decision_path, forest, formulas, glossary, pruning, rounds, row_sum, words
from treeviz.phrase.document import Block, Bullets, Heading, Paragraph
from treeviz.phrase.leaves import LeafWords
from treeviz.phrase.report import explanation, node_summary, titled_arithmetic
from treeviz.phrase.sums import MAX_LISTED
from treeviz.phrase.tables import data_summary, gain_grid
from treeviz.phrase.targets import wording
from treeviz.teach import solutions
from treeviz.teach.lectures import Lecture
from treeviz.ui.frame.lecture_bar import lines_of
from treeviz.ui.pages.compare import criteria
from treeviz.ui.pages.ensembles import ensemble_scores, ensemble_settings, members
from treeviz.ui.pages.evaluate import prune
from treeviz.ui.pages.predict import predict
from treeviz.ui.widgets import downloads, node
from treeviz.workspace.actions.answering import quiz_of
from treeviz.workspace.derived.captioning import title_of
from treeviz.workspace.derived.compared import compared_trees
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import lecturing

MAX_DECISIONS = MAX_ROUNDS = 6
MAX_SEGMENTS = 12


@dataclass
class _Shown:
    """What a view comes to on paper."""

    parts: list[str] = field(default_factory=list)
    answers: list[Text] = field(default_factory=list)


def _figure(study: Study, tree: Tree, lit: Collection[int] = (), keep: Collection[int] = ()) -> str:
    caption = printing.blocks([Paragraph(downloads.figures(study, tree), "aside")])
    return printing.together(printing.figure(printing.fitted(tree, keep, lit)), caption)


def _of(*blocks: Block) -> _Shown:
    return _Shown([printing.blocks(blocks)])


def _segments(study: Study) -> list[Block]:
    """Give the title and the finding, and then the highest leaves with their names, rules and figures."""
    says, title = LeafWords(study.leaves(study.grown)), title_of(study)
    blocks: list[Block] = [*[Heading(title)] * bool(title), Paragraph(says.headline)]
    listed = list(dict.fromkeys([*says.leaves.top, *says.leaves.ranked]))
    for leaf in listed[:MAX_SEGMENTS]:
        name = says.name(leaf) or msg("Node {number}", number=leaf)
        blocks += [Heading(joined(filter(None, [says.rank(leaf), name]), " ")), Bullets(says.conditions(leaf))]
        blocks += [Paragraph(line, "aside") for line in says.lines(leaf)]
    more = msg("Showing the highest {count:,} of {total:,} leaves.", count=MAX_SEGMENTS, total=len(listed))
    return [*blocks, *[Paragraph(more, "aside")] * (len(listed) > MAX_SEGMENTS)]


def _tree(study: Study) -> _Shown:
    if study.view.is_editing:
        return _practice(study) if study.view.answering else _Shown([_figure(study, study.tree)])
    report, tab = study.report(study.grown, study.selected(study.tree)), study.view.tab
    if tab == "working" and (split := node.chosen_split(report, study.view.feature)):
        return _of(Paragraph(node_summary(study.tree, report.index)), *titled_arithmetic(report, split))
    if tab == "leaves":
        blocks = _segments(study)
    else:
        blocks = [solutions.rules(study.tree)] if tab == "growth" else explanation(report, [])
    return _Shown([_figure(study, study.tree, keep=[report.index]), printing.blocks(blocks)])


def _data(study: Study) -> _Shown:
    return _of(Paragraph(data_summary(study.loaded)), *worksheets.rows_of(study.loaded.table))


def _criteria(study: Study) -> _Shown:
    view, mix = study.view, criteria.chosen_mix(study)
    if view.tab == "chord":
        return _of(formulas.of_chord(Chord(view.measure, *view.chord)))
    if view.tab == "ranking":
        return _of(gain_grid(gain_table(study.parts.training)))
    if view.tab == "glossary":
        return _of(glossary.glossary())
    return _of(*formulas.of_mix(Curves(view.base), mix)) if sum(mix) else _Shown()


def _compare(study: Study) -> _Shown:
    compared = compared_trees(study)
    pairs = zip(compared.names, compared.grown, strict=True)
    return _Shown(
        [printing.together(printing.blocks([Heading(name)]), _figure(study, grown.tree)) for name, grown in pairs]
    )


def _predict(study: Study) -> _Shown:
    path = predict.path_of(study.tree, predict.row_in_hand(study))
    said: list[Block] = [Paragraph(decision_path.headline(path)), decision_path.steps(path)]
    return _Shown([_figure(study, study.tree, lit=list(path.parts), keep=path.ends), printing.blocks(said)])


def _evaluate(study: Study) -> _Shown:
    parts = study.parts
    score = wording(study.schema).test_score(Results.of(study.tree, parts.training, parts.test)) if parts.test else ""
    return _Shown([_figure(study, study.tree), printing.blocks([Paragraph(score)] * bool(score))])


def _prune(study: Study) -> _Shown:
    if study.view.tab != "pruning":
        return _Shown([_figure(study, study.tree)])
    pruned = prune.under_method(study)
    at = prune.stop_of(study, pruned, prune.to_prune(pruned))
    walk, stops = at.walk, range(1, min(at.walk.last, MAX_DECISIONS) + 1)
    steps = (
        pruning.links(walk.pruning.full, at.path, stop)
        if at.path
        else pruning.decision(walk, stop, pruned.parts.validation)
        for stop in stops
    )
    more = [Paragraph(msg("The other decisions are made in the same way."), "aside")] * (walk.last > MAX_DECISIONS)
    return _Shown(
        [
            _figure(pruned, walk.pruning.full),
            printing.blocks([Paragraph(at.headline)]),
            *(printing.together(printing.blocks(each)) for each in steps),
            printing.blocks(more),
        ]
    )


def _rounds(of: Ensembles) -> _Shown:
    """From the slide's own on, if the table is small enough to follow by hand."""
    shown = of.rounds[of.number() - 1 :][: MAX_ROUNDS if len(of.model.whole.table) <= MAX_LISTED else 1]
    worked = ([Heading(rounds.headline(each)), *rounds.calculation(each, of.line)] for each in shown)
    parts = [printing.together(printing.blocks(blocks)) for blocks in worked]
    picture = [printing.figure(printing.fitted(of.round.tree))] * (len(shown) == 1)
    return _Shown([*parts, *picture, printing.blocks(ensemble_settings.stop(of))])


def _ensembles(study: Study) -> _Shown:
    of, tab = Ensembles(study), study.view.tab
    if tab == "row":
        found = members.sum_of_row(of)
        return _of(
            Paragraph(row_sum.headline(found)),
            *row_sum.calculation(found, of.output),
            *row_sum.the_row(found),
        )
    if tab == "forest" or not (tab or of.is_boosted):
        return _of(Paragraph(ensemble_scores.headline(of)))
    if tab == "member":
        report = study.report(of.member, study.selected(of.member.tree))
        blocks = explanation(report, list(report.best_splits.values())[:1])
        return _Shown([printing.figure(printing.fitted(report.tree, [report.index])), printing.blocks(blocks)])
    if of.is_boosted:
        return _rounds(of)
    if tab != "regions":
        return _Shown()
    grown = of.drawn(of.forest, number := of.number(len(of.forest)))
    return _of(*forest.drawn_rows(of.forest, number), *forest.drawn_features(grown.tree))


def _practice(study: Study) -> _Shown:
    quiz = quiz_of(study)
    shown = _of(*worksheets.rows_of(quiz.table))
    for number, question in enumerate(quiz.questions, 1):
        (said, below), title = worksheets.posed(question, quiz.questions), worksheets.question_title(number)
        shown.parts.append(printing.together(printing.blocks([Heading(title), *said]), below))
        shown.answers.append(words.titled(title, solutions.answer(question)))
    return shown


_PAGES: dict[str, Callable[[Study], _Shown]] = {
    "tree": _tree,
    "data": _data,
    "criteria": _criteria,
    "compare": _compare,
    "predict": _predict,
    "evaluate": _evaluate,
    "prune": _prune,
    "forest": _ensembles,
    "practice": _practice,
}


def _shown(study: Study) -> _Shown:
    try:
        return _PAGES[study.view.page](study) if study.view.page in _PAGES else _Shown()
    except TreevizError as error:
        return _of(Paragraph(error.message, "wrong"))


def printed(study: Study, lecture: Lecture) -> str:
    """What the slide before has shown is not printed again. The answers come last."""
    parts, answers, before = [printing.heading(lecture.title, "")], list[Text](), list[str]()
    for number, slide in enumerate(lecture.slides, 1):
        there = Study(lecturing.at_slide(study.state, slide), study.private)
        with there.locale.speaking():
            shown = _shown(there)
            first, *others = [part for part in shown.parts if part not in before] or [""]
            parts += [printing.section(joined([number, slide.title], ". "), lines_of(slide), first), *others]
        answers += [joined([msg("Slide {number}", number=number), each]) for each in shown.answers]
        before = shown.parts
    key = [printing.NEW_PAGE, printing.section(msg("Answer key"), [Bullets(answers)], is_unbroken=False)]
    return printing.page(lecture.title, parts + key * bool(answers))
