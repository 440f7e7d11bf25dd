"""Trains small scikit-learn models on its bundled data. Reads a model and its parameters per line, and prints a loss."""

import json
import sys
import warnings

from sklearn.datasets import load_diabetes, load_digits
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

warnings.simplefilter("ignore")
digits = train_test_split(*load_digits(return_X_y=True), train_size=200, random_state=0)
diabetes = train_test_split(*load_diabetes(return_X_y=True), train_size=0.5, random_state=0)


def support_vectors(params):
    """The percentage of digits that are misread."""
    train, test, train_labels, test_labels = digits
    return 100 * (1 - SVC(max_iter=10_000, **params).fit(train / 16, train_labels).score(test / 16, test_labels))


def boosted_trees(params):
    train, test, train_values, test_values = diabetes
    model = GradientBoostingRegressor(random_state=0, **params).fit(train, train_values)
    return root_mean_squared_error(test_values, model.predict(test))


for line in sys.stdin:
    trial = json.loads(line)
    model = {"SVC on digits": support_vectors, "boosted trees on diabetes": boosted_trees}[trial["model"]]
    print(json.dumps(model(trial["params"])), flush=True)
