"""Files to save. Their names are made of ids, and never of what a user wrote."""

from fastapi import Response

from dicefight.files.posts import STYLES


def download(name: str, media_type: str, text: str) -> Response:
    return Response(text, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'})


def post_download(fight_id: str, style: str, text: str) -> Response:
    suffix = {"html": "html", "markdown": "md"}.get(style, "txt")
    return download(f"fight-{fight_id}.{suffix}", STYLES[style].media_type, text)


def tournament_download(tournament_id: str, style: str, text: str) -> Response:
    kinds = {"csv": ("csv", "text/csv"), "roster": ("csv", "text/csv"), "ics": ("ics", "text/calendar")}
    suffix, media_type = kinds.get(style, ("md" if style == "markdown" else "txt", "text/plain"))
    return download(f"{'roster' if style == 'roster' else 'tournament'}-{tournament_id}.{suffix}", media_type, text)
