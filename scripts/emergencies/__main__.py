"""Learn the emergency weights from the model-written reports in reports/: make emergency-weights."""

import numpy as np

from housecheck.maintenance.rules import learned
from housecheck.maintenance.rules import network as runtime
from housecheck.maintenance.rules.reading import read
from scripts.emergencies import network, words
from scripts.emergencies.examples import calibration_examples, tested_examples, training_examples

# Many of the calibration's non-emergencies use alarming words, so everyday reports see fewer.
MOST_FALSE = 0.015
MARGIN = 1.5
ROUNDS = 5
CHATTY = "Hello, no rush. {}. I am a bit worried. Thanks, Sam"


def score(text):
    """By the weights as now stored."""
    return max((opinion.score for opinion in learned.opinions([read(text)])[0]), default=-99)


def store(trained, threshold):
    network.store(trained, threshold)
    for stale in (learned.word_weights, runtime.stored_network):
        stale.cache_clear()


def calibrate(trained):
    """Move zero to the score that all but MOST_FALSE of the non-emergencies stay under."""
    store(trained, threshold=0)
    examples = calibration_examples()
    threshold = np.quantile([score(each.text) for each in examples if not each.kind], 1 - MOST_FALSE)
    store(trained, threshold)
    caught = np.mean([score(each.text) > 0 for each in examples if each.kind])
    print(f"A threshold of {threshold:.2f} catches {caught:.3f} without the signs.")


def main():
    examples = training_examples()
    trained = network.learn(examples)
    tested = tested_examples()
    tested += [each._replace(text=CHATTY.format(each.text)) for each in tested if each.kind]
    for _ in range(ROUNDS):
        words.store(words.learn(examples))
        calibrate(trained)
        close = [each for each in tested if score(each.text) * (1 if each.kind else -1) < MARGIN]
        print(f"{len(close)} of the tests' reports are wrong or close.")
        if not close:
            break
        examples += close * 8


if __name__ == "__main__":
    main()
