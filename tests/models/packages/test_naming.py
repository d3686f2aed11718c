import pytest
import spacy

from hpner.models.packages import naming
from hpner.system.errors import InputError


@pytest.mark.parametrize(
    "name",
    [
        "", "my-tagger", "2nd", "a.b", "../up", "_own", "a__b", "end_", "class", "naïve", "x" * 41,
        "new\n", "json", "JSON", "numpy", "onnxruntime", "google", "protobuf", "yaml", "hpner",
        "Torch", "ner", "tagger", "nul",
    ],
)  # fmt: skip
def test_a_name_that_cannot_be_imported_or_is_taken_is_refused_with_one_that_would_do(name):
    with pytest.raises(InputError, match="cannot be named") as refusal:
        naming.check_name(name)
    naming.check_name(str(refusal.value).rpartition("Try ")[2])


@pytest.mark.parametrize("name", ["org_tagger", "Firms2", "crf", "distilled", "x"])
def test_a_plain_name_is_taken(name):
    naming.check_name(name)


def test_every_component_of_spacys_own_is_known():
    nlp = spacy.blank("en")
    factories = {name: spacy.registry.factories.get(name) for name in nlp.factory_names}
    own = {name for name, factory in factories.items() if factory.__module__.startswith("spacy.")}
    assert "ner" in own and set(filter(str.isidentifier, own)) <= naming.SPACY_FACTORIES


@pytest.mark.parametrize("version", ["", "v1", "1.0-beta", "1/2", "1.0 ", "*"])
def test_a_version_must_be_spelt_as_a_wheels_name_needs(version):
    with pytest.raises(InputError, match="a version is written like"):
        naming.check_version(version)
