"""The table of word weights: a logistic regression."""

from functools import cache

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from housecheck.maintenance.rules.learned import BIAS, WORD_WEIGHTS, dilution
from housecheck.maintenance.rules.passages import features
from housecheck.maintenance.rules.reading import read

LEAST_WEIGHT = 0.5
HEAD = """# Written by scripts/emergencies. A feature is a word, two words, a stem*, a [concept] or
# two+concepts in one passage. A leading "-" means that the report denies it.
"""


@cache
def features_of(text):
    reading = read(text)
    return features(reading, 1, len(reading.concepts) - 1)


def learn(examples):
    texts = [example.text for example in examples]
    labels = np.array([bool(example.kind) for example in examples])
    vectorizer = CountVectorizer(analyzer=features_of, binary=True, min_df=3)
    matrix = vectorizer.fit_transform(texts)
    # Features that are lopsided between the classes are held back less.
    yes, no = (np.asarray(matrix[side].sum(0)).ravel() + 1 for side in (labels, ~labels))
    scale = np.abs(np.log(yes / yes.sum() * no.sum() / no)) ** 0.75 + 0.2
    dilutions = np.array([[dilution(features_of(text))] for text in texts])
    model = LogisticRegression(C=30, solver="liblinear", intercept_scaling=2, random_state=1)
    model.fit(matrix.multiply(scale).multiply(dilutions).tocsr(), labels)
    weights = zip(vectorizer.get_feature_names_out(), model.coef_[0] * scale, strict=True)
    return {BIAS: model.intercept_[0]} | {name: each for name, each in weights if abs(each) >= LEAST_WEIGHT}


def store(weights):
    lines = (f"{name}\t{weight:.1f}\n" for name, weight in weights.items())
    WORD_WEIGHTS.write_text(HEAD + "".join(lines), encoding="utf-8")
