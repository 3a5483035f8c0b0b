"""What each design makes of a file, before any model is fitted."""

import re

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from scipy import stats

import psybayes as pb

ARMS = {1: "control", 2: "therapy"}


@pytest.fixture
def trial():
    rng = np.random.default_rng(0)
    arm = np.repeat([1, 2], 60)
    return pd.DataFrame(
        {
            "id": np.arange(1, 121),
            "arm": arm,
            "before": rng.normal(25, 9, 120).clip(0, 63).round(),
            "mood": rng.normal(60 - 8 * arm, 14).clip(0, 100).round(),
            "passed": rng.choice(["no", "yes"], 120),
            "liking": rng.integers(1, 6, 120),
        }
    )


def scores(file, **changes):
    settings = {"person": "id", "outcome": "mood", "group": "arm", "labels": ARMS}
    return pb.ScoreStudy(file, **settings | changes)


def remedies(file, **changes):
    with pytest.raises(ValueError) as error:
        scores(file, **changes)
    found = re.findall(r"pass (\w+=(?:\{.*?\}|\[.*?\]))", str(error.value))
    return [changes | eval(f"dict({remedy})") for remedy in found]


@pytest.mark.parametrize("ending", ["csv", "xlsx", "sav"])
def test_groups_keep_their_names_and_scores(trial, tmp_path, ending):
    file = tmp_path / f"trial.{ending}"
    if ending == "sav":
        pyreadstat.write_sav(trial, file, variable_value_labels={"arm": ARMS})
    elif ending == "xlsx":
        trial.to_excel(file, index=False)
    else:
        trial.astype({"arm": float}).to_csv(file, sep=";", decimal=",", index=False)
    study = scores(file, labels=None if ending == "sav" else ARMS)
    means = trial.groupby(trial["arm"].map(ARMS))["mood"].mean()
    assert study.overview()["mean"].to_dict() == pytest.approx(means.to_dict())


def test_a_persons_code_is_a_name(trial, tmp_path):
    trial["id"] = ["207a", "007", *trial["id"][2:]]
    trial.loc[5, "mood"] = 99
    trial.to_csv(tmp_path / "trial.csv", index=False)
    study = scores(tmp_path / "trial.csv", missing=[99])
    assert study.overview()[["count", "left out"]].sum().tolist() == [119, 1]


@pytest.mark.parametrize(
    ("column", "code", "count"),
    [
        ("before", 99, 1),
        ("before", -99, 1),
        ("before", 88, 1),
        ("before", -1, 2),
        ("mood", 99, 4),
        ("mood", -9, 1),
        ("mood", 999, 40),
    ],
)
def test_a_missing_code_stops_until_she_says_which_it_is(trial, column, code, count):
    trial.loc[: count - 1, column] = code
    as_missing, as_real = remedies(trial, covariate="before")
    assert len(scores(trial, **as_missing).data) == 120 - count
    assert len(scores(trial, **as_real).data) == 120


def test_one_code_does_not_hide_or_excuse_another(trial):
    trial.loc[:1, "mood"] = [999, 99]
    trial.loc[2, "before"] = -99
    settings = {"covariate": "before", "missing": [-99]}
    for _ in range(2):
        settings = remedies(trial, **settings)[0]
    assert len(scores(trial, **settings).data) == 117


@pytest.mark.parametrize(("mean", "sd"), [(100, 15), (85, 10), (0, 8), (600, 200)])
def test_such_a_number_among_the_scores_is_a_score(trial, mean, sd):
    trial["mood"] = np.random.default_rng(1).normal(mean, sd, 120).round()
    trial.loc[0, "mood"] = {0: -9, 600: 888}.get(mean, 99)
    assert len(scores(trial).data) == 120


def test_a_code_in_a_long_tail_stands_out_by_its_number(trial):
    trial["mood"] = stats.norm(60, 20).ppf(np.linspace(0.01, 0.99, 120)).round()
    trial["mood"] = trial["mood"].clip(0, 100)
    assert len(scores(trial).data) == 120
    trial.loc[:3, "mood"] = 99
    with pytest.raises(ValueError, match=r"has 99 in . row.*far more often"):
        scores(trial)


@pytest.mark.parametrize("code", [9, 99, -99])
@pytest.mark.parametrize("names", [{}, ARMS])
def test_a_missing_code_is_no_group_until_she_says_so(trial, code, names):
    trial.loc[:3, "arm"] = code
    trial["arm"] = trial["arm"].replace(names)
    as_missing, as_real = remedies(trial, labels=None)
    assert scores(trial, **as_missing).overview()["count"].tolist() == [56, 60]
    assert sorted(scores(trial, **as_real).overview()["count"]) == [4, 56, 60]


@pytest.mark.parametrize("codes", [[-1, 1], range(1, 11)])
def test_such_a_number_in_the_numbering_is_a_group(trial, codes):
    trial["arm"] = np.resize(codes, 120)
    assert len(scores(trial, labels=None).overview()) == len(codes)


def test_a_missing_code_is_not_taken_for_no(trial):
    trial["passed"] = trial["passed"].map({"yes": 1, "no": -99})
    with pytest.raises(ValueError, match="has -99"):
        pb.YesNoStudy(trial, outcome="passed", yes=1)


@pytest.mark.parametrize(
    ("design", "settings"),
    [
        (pb.ScoreStudy, {"outcome": "mood"}),
        (pb.YesNoStudy, {"outcome": "passed", "yes": "yes"}),
        (pb.RatingStudy, {"outcome": "liking", "steps": [1, 2, 3, 4, 5]}),
        (pb.BeforeAfterStudy, {"before": "before", "after": "mood"}),
        (pb.CorrelationStudy, {"x": "before", "y": "mood"}),
    ],
)
def test_people_with_no_answers_are_counted_without_their_codes(
    trial, design, settings
):
    trial.loc[:1, ["before", "mood", "passed", "liking"]] = np.nan
    assert "left out 2 of 120 people" in design(trial, **settings).describe()


def test_a_missed_condition_is_reported(trial):
    trial["later"] = trial["mood"][::-1].to_numpy()
    trial.loc[:2, "later"] = np.nan
    text = pb.ConditionsStudy(trial, columns=["before", "mood", "later"]).describe()
    assert "missing for 3 of 360 scores. Each comparison used the people who" in text


def test_few_values_on_a_long_scale_are_scores_once_she_gives_it(trial):
    trial["mood"] = 5 * trial["liking"] + 20
    with pytest.raises(ValueError, match="give the ends as scale"):
        scores(trial)
    assert len(scores(trial, scale=(0, 100)).data) == 120


def test_two_spellings_can_be_joined(trial):
    trial["arm"] = ["Control", *trial["arm"].map(ARMS)[1:]]
    (remedy,) = remedies(trial, labels=None)
    assert scores(trial, **remedy).overview()["count"].tolist() == [60, 60]


def test_codes_without_labels_are_named_after_their_column(trial):
    study = scores(trial, labels=None, reference=2)
    assert study.overview().index.tolist() == ["arm 2", "arm 1"]


def test_people_left_out_are_counted(trial):
    trial.loc[[0, 1], "mood"] = trial.loc[100, "arm"] = np.nan
    text = scores(trial).describe()
    assert "3 of 120 people for missing values (control: 2, group unknown: 1)" in text


def test_wide_and_long_files_give_the_same_study(trial):
    trial.loc[0, "before"] = np.nan
    long = trial.melt("id", ["before", "mood"], "when").sample(frac=1, random_state=0)
    studies = [
        pb.BeforeAfterStudy(trial, before="before", after="mood", person="id"),
        pb.ConditionsStudy(trial, columns=["mood", "before"], reference="before"),
        pb.ConditionsStudy(long, person="id", condition="when", outcome="value"),
    ]
    expected = sorted((trial["mood"] - trial["before"]).dropna())
    for study in studies:
        assert sorted(study.data["difference"]) == expected
        assert "left out 1 of 120 people" in study.describe()


@pytest.mark.parametrize(
    ("no", "yes", "named"),
    [("no", "Yes", "yes"), (2, 1, 1), (False, True, True), (1.0, 0.0, "0")],
)
def test_yes_is_the_answer_that_she_names(trial, tmp_path, no, yes, named):
    expected = (trial["passed"] == "yes").tolist()
    trial["passed"] = trial["passed"].map({"no": no, "yes": yes})
    trial.to_csv(tmp_path / "trial.csv", index=False)
    study = pb.YesNoStudy(tmp_path / "trial.csv", outcome="passed", yes=named)
    assert study.data["yes"].tolist() == expected


def test_labelled_rating_by_its_codes_or_its_words(trial, tmp_path):
    file, words = tmp_path / "trial.sav", ["none", "little", "some", "much", "all"]
    trial["liking"] = trial["liking"].replace(2, 1)
    labels = {"liking": dict(enumerate(words, start=1))}
    pyreadstat.write_sav(trial, file, variable_value_labels=labels)
    for steps in words, [1, 2, 3, 4, 5]:
        study = pb.RatingStudy(file, outcome="liking", steps=steps)
        assert study.overview()["mean"].item() == pytest.approx(trial["liking"].mean())


LONG = {"person": "id", "condition": "arm", "outcome": "mood"}
REFUSED = {
    "repeated people": (scores, {"person": "liking"}, "has several rows"),
    "outside the scale": (scores, {"scale": (0, 63)}, "outside 0 to 63"),
    "scale backwards": (scores, {"scale": (100, 0)}, "two ends"),
    "rating as a score": (scores, {"outcome": "liking"}, "RatingStudy"),
    "words as a score": (scores, {"outcome": "passed"}, "holds words"),
    "unknown reference": (scores, {"reference": "placebo"}, "one of.*'control'"),
    "unknown label": (scores, {"labels": {3: "other"}}, "labels has '3'"),
    "one group": (scores, {"labels": {1: "a", 2: "a"}}, "nothing to compare"),
    "tiny groups": (scores, {"group": "before", "labels": None}, "at least 3"),
    "covariate alone": (scores, {"group": None, "covariate": "before"}, "no groups"),
    "no such yes": (pb.YesNoStudy, {"outcome": "passed", "yes": 1}, "one must be yes"),
    "many answers": (pb.YesNoStudy, {"outcome": "liking", "yes": 1}, "at most two"),
    "stray step": (pb.RatingStudy, {"outcome": "liking", "steps": [1, 3, 5]}, "among"),
    "steps down": (pb.RatingStudy, {"outcome": "liking", "steps": [5, 3, 1]}, "lowest"),
    "between people": (pb.ConditionsStudy, LONG, "ScoreStudy"),
    "long, no person": (pb.ConditionsStudy, LONG | {"person": None}, "name person"),
    "one column twice": (pb.BeforeAfterStudy, {"before": "id", "after": "id"}, "two"),
    "groups as a score": (pb.CorrelationStudy, {"x": "arm", "y": "mood"}, "two groups"),
}


@pytest.mark.parametrize(("design", "settings", "says"), REFUSED.values(), ids=REFUSED)
def test_refusal_names_the_cause(trial, design, settings, says):
    with pytest.raises(ValueError, match=says):
        design(trial, **settings)


def test_a_copied_column_is_refused(trial):
    trial["copy"] = trial["mood"] + 0.1
    with pytest.raises(ValueError, match="only repeats"):
        scores(trial, covariate="copy")
    with pytest.raises(ValueError, match="only repeats"):
        pb.CorrelationStudy(trial, x="copy", y="mood")
    with pytest.raises(ValueError, match="does not vary"):
        pb.BeforeAfterStudy(trial, before="mood", after="copy")
