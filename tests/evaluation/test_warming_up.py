from hpner.decoding.costs import Costs
from hpner.evaluation.evaluator import Evaluator
from hpner.models import catalog
from hpner.models.settings import Settings
from hpner.structs import Lattice
from hpner.system import locations
from tests.evaluating import splits


def test_the_first_move_of_a_cost_after_a_warm_up_decodes_only_part_of_the_text(monkeypatch):
    evaluator, tagger = Evaluator(), catalog.locate("ssvm")
    dev = splits(locations.SAMPLE_CORPUS)["dev"]
    evaluator.warm_up([tagger], dev, Settings(), "ORG").join()
    decoded_lengths, best_path = [], Lattice.best_path

    def counted_best_path(lattice):
        decoded_lengths.append(len(lattice.packing.lengths))
        return best_path(lattice)

    monkeypatch.setattr(Lattice, "best_path", counted_best_path)
    evaluator.evaluate("ssvm", tagger, dev, Settings(costs=Costs("ORG", 5)), focus="ORG")
    [decoded] = decoded_lengths
    assert decoded < 0.9 * len(dev.sentences)
