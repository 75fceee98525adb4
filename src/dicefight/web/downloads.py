"""Files to save. Their names are made of ids, and never of what a user wrote."""

from fastapi import Response

from dicefight.files.posts import STYLES


def download(name: str, media_type: str, text: str) -> Response:
    return Response(text, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'})


def post_download(fight_id: str, style: str, text: str) -> Response:
    suffix = {"html": "html", "markdown": "md"}.get(style, "txt")
    return download(f"fight-{fight_id}.{suffix}", STYLES[style].media_type, text)
