"""The page's voice. Views answer with sentences, and this is where they become words."""

from __future__ import annotations

from typing import Any

from rollwise.base.sentences import BoxName, Figure, Listing, Sentence, Voice, Worded


class PageVoice(Voice):
    """For someone who has buttons, and no arguments or flags."""

    def argument(self, name: str) -> str:
        return name.replace("_", " ").strip()


def in_words(data: Any, voice: Voice) -> Any:
    """JSON data, with words in place of each sentence, figure and box's name."""
    if isinstance(data, Sentence | Worded | Figure | BoxName | Listing):
        return voice.words(data)
    if isinstance(data, dict):
        return {key: in_words(value, voice) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [in_words(value, voice) for value in data]
    return data
