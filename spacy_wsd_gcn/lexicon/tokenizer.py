"""A Chinese tokenizer with part-of-speech tags that needs no download."""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, get_words_and_spaces, registry
from spacy.vocab import Vocab

from .script import simplify
from .segment import segment


class JiebaTokenizer(DummyTokenizer):
    """Splits text of either script, and sets `token.tag_` to Jieba's PKU-style tags."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        words = segment(simplify(text))
        tokens, spaces = get_words_and_spaces([text[w.start : w.end] for w in words], text)
        word_tags = (word.tag for word in words)
        tags = ["_SP" if token.isspace() else next(word_tags) for token in tokens]
        return Doc(self.vocab, words=tokens, spaces=spaces, tags=tags)


@registry.tokenizers("spacy_wsd_gcn.JiebaTokenizer.v1")
def make_jieba_tokenizer() -> Callable[[Language], JiebaTokenizer]:
    return lambda nlp: JiebaTokenizer(nlp.vocab)
