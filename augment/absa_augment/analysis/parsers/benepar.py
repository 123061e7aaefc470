"""The Berkeley Neural Parser (Kitaev and Klein 2018), on current transformers."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from nltk import Tree
from spacy.tokens import Span
from transformers import T5Tokenizer
lazy import benepar

from absa_corpora.errors import ExecutionError, InputError, format_option

_MAX_TOKENS = 300


@contextmanager
def patch_t5_tokenizer() -> Iterator[None]:
    """Add the method that benepar calls while it loads, which transformers 5 removed.

    T5 has an end token and no start token. Adding one would shift benepar's start vector.
    """
    T5Tokenizer.build_inputs_with_special_tokens = lambda self, ids: [*ids, self.eos_token_id]  # type: ignore[attr-defined]
    try:
        yield
    finally:
        del T5Tokenizer.build_inputs_with_special_tokens  # type: ignore[attr-defined]


class BeneparParser:
    def __init__(self, model: str) -> None:
        alternative = f"or use {format_option('parser', 'spacy')}"
        try:
            parser_class = benepar.Parser
        except ImportError:
            raise InputError(f"benepar is not installed. Install the `benepar` extra, {alternative}.") from None
        if Path(model).is_dir() and not Path(model, "benepar_model.bin").is_file():
            raise InputError(f"{model}: there is no benepar_model.bin. Give the directory of a released benepar model.")
        with patch_t5_tokenizer():
            try:
                self._parser = parser_class(model)
            except LookupError:
                is_released = model.startswith("benepar_")
                if not (is_released and benepar.download(model, quiet=True)):
                    raise (ExecutionError if is_released else InputError)(
                        f"The benepar model {model!r} is not installed and could not be downloaded. "
                        f"Give its directory as {format_option('parser_model')}, {alternative}."
                    ) from None
                self._parser = parser_class(model)

    def __call__(self, sentences: Sequence[Span]) -> list[Tree]:
        """A sentence that is too long for the model gets a flat tree, which yields no phrase."""
        tokenizer = self._parser._parser.retokenizer.tokenizer
        words = [[token for token in sentence if not token.is_space] for sentence in sentences]
        trees = [Tree("X", tokens) for tokens in words]
        lengths = [len(tokenizer.tokenize(" ".join(token.text for token in tokens))) for tokens in words]
        order = sorted((i for i, length in enumerate(lengths) if 0 < length <= _MAX_TOKENS), key=lengths.__getitem__)
        inputs = [
            benepar.InputSentence(words=[t.text for t in words[i]], space_after=[bool(t.whitespace_) for t in words[i]])
            for i in order
        ]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message=".*arg_constraints")
            for index, tree in zip(order, self._parser.parse_sents(inputs), strict=True):
                for position, token in zip(tree.treepositions("leaves"), words[index], strict=True):
                    tree[position] = token
                trees[index] = tree
        return trees
