"""While the classroom is asked about a node, this panel takes its votes and shows them without names."""

from collections import Counter

from treeviz.messages import Text, joined, msg, plural, shorten
from treeviz.phrase.escape import printable
from treeviz.ui.server import session
from treeviz.ui.widgets import components, controls, display, invitation, live
from treeviz.ui.widgets.component_data import BarData, VotesData
from treeviz.workspace.derived.study import Study
from treeviz.workspace.sharing import polls
from treeviz.workspace.state.shares import Poll, Share, ShareKind

SECONDS_BETWEEN_LOOKS = 1


def _open_vote(study: Study) -> Share | None:
    """Return the share that takes the votes. A link that names someone else's gives none."""
    share = session.own().teacher.share(study.view.votes) if study.view.votes else None
    return share if share and share.kind is ShareKind.VOTE and share.is_open else None


def _caption(poll: Poll, tally: Counter[int]) -> Text:
    if not (poll.winners and tally):
        return plural("{count} vote", "{count} votes", tally.total())
    right = sum(tally[choice] for choice in poll.winners)
    return plural(
        "{right:,} of {count} vote was right", "{right:,} of {count} votes were right", tally.total(), right=right
    )


def _bars(share: Share, poll: Poll) -> None:
    own = session.own()
    own.teacher.publish(share.code, poll)
    tally = own.teacher.tally(share.code, poll)
    bars = [
        BarData(printable(shorten(poll.features[choice])), tally[choice], choice in poll.winners)
        for choice in polls.bars(poll, tally)
    ]
    caption = _caption(poll, tally)
    if len(bars) < len(poll.features):
        caption = joined(
            [caption, msg("the leading {count} of {total:,} features", count=len(bars), total=len(poll.features))],
            " · ",
        )
    components.mount("votes", "votes", VotesData(invitation.data(share.code), bars, str(caption)))
    invitation.advice(is_brief=True)
    live.watch(own.visitor.shares, share, SECONDS_BETWEEN_LOOKS, lambda each: each.changes)


def panel(study: Study) -> None:
    with display.catching():
        if study.view.room and (share := _open_vote(study)) and (poll := polls.poll_of(study)):
            _bars(share, poll)


def button(study: Study) -> None:
    """Draw the button that starts or ends the voting."""
    if not study.view.room:
        return
    teacher, icon = session.own().teacher, ":material/how_to_vote:"
    with display.catching():
        if share := _open_vote(study):
            controls.button(msg("End the voting"), teacher.end_votes(share.code), icon=icon)
        else:
            controls.button(msg("Take votes"), teacher.take_votes(), icon=icon)
