"""The pieces of an uncased tokenizer, each with its word's case."""

from hpner.networks.neural.word_pieces import WordPieces

CASE_TESTS = (str.islower, str.isupper, str.istitle, str.isalpha)  # a word may pass none
CASE_STRIDE = 2**32


class CasedPieces(WordPieces):
    """Pieces as `Bert` takes them, which tell their word's case though the tokenizer hides it."""

    cpu_batch = 1_500

    def pieces_of(self, word: str) -> list[int]:
        passed = (index for index, test in enumerate(CASE_TESTS, start=1) if test(word))
        shift = next(passed, 0) * CASE_STRIDE
        return [shift + piece for piece in super().pieces_of(word)]
