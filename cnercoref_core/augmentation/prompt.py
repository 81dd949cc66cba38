"""The request to a language model for one document that is rich in the weak classes."""

from collections.abc import Sequence

from cnercoref_core.augmentation import DEFAULT_WORDS
from cnercoref_core.augmentation.weak import WeakClass
from cnercoref_core.documents import Document
from cnercoref_core.tagging.inventory import meaning

DEFAULT_STYLE = "continuous prose with one subject, such as a story or a report"
_EXCERPT_WORDS = 120
_NOTATION = (
    "Then mark up the coreference, and reply with the marked text alone. Put each sentence on a line of its own, with "
    "spaces between all words and punctuation marks. Bracket every noun phrase and pronoun that refers to something, "
    "whatever its kind, with its modifiers. Follow the bracket with a short id that all mentions of the same thing "
    "share, and give its first mention a kind after a colon: one from the list above where that fits, and otherwise "
    "none. Something mentioned once needs no id. Brackets nest:\n\n"
    "[[Her]ann old friend]friend found [a parcel]parcel:KIND and showed [it]parcel to [her]ann ."
)


def write_prompt(
    weak: Sequence[WeakClass],
    *,
    words: int = DEFAULT_WORDS,
    style: str = "",
    excerpt: str = "",
    annotated: bool = False,
) -> str:
    """Names the weak classes and no others. With `annotated`, it asks for the inline notation too."""
    kinds = "\n".join(f"- {one.name}: {meaning(one.name)}" if meaning(one.name) else f"- {one.name}" for one in weak)
    style = style.strip().rstrip(".") or ("that of the excerpt below" if excerpt else DEFAULT_STYLE)
    parts = [
        f"Write an original English text of about {words:,} words. It will help to train a coreference resolver.",
        f"Style: {style}.",
        "The resolver is poor at following the kinds of thing listed here, the most needed first. "
        "Give each kind a real part in the text, with several different examples of your own.",
        kinds,
        "Come back to these things after you introduce them, both in the next sentence and paragraphs later: by a "
        "pronoun, by the same noun, and in other words. Let two things of one kind be in play at once, so that a "
        "reader has to tell them apart. Do not name the kinds or work through them in order.",
    ]
    if excerpt:
        parts.append(f"An excerpt from the training data, for its manner only. Reuse none of it:\n\n> {excerpt}")
    parts.append(_NOTATION if annotated else "Reply with the text alone, without a title, notes or formatting.")
    return "\n\n".join(parts) + "\n"


def style_excerpt(documents: Sequence[Document]) -> str:
    """Whole sentences from the middle of the document of median length: openings tend to be titles and headings."""
    texts = sorted((one for one in documents if one.words), key=lambda one: (len(one.words), one.key))
    if not texts:
        return ""
    sentences = texts[len(texts) // 2].sentences()
    words: list[str] = []
    for sentence in sentences[len(sentences) // 2 :]:
        words += sentence
        if len(words) >= _EXCERPT_WORDS:
            break
    return " ".join(" ".join(words[: 2 * _EXCERPT_WORDS]).split())
