"""The runs behind each table of the two papers, and behind docs/results.md."""

from typing import Any, NamedTuple

from absa_train.config.config_files import read_config

MINILM, ROBERTA, BERT = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "FacebookAI/roberta-base",
    "google-bert/bert-base-uncased",
)
DOMAINS = ("laptop", "restaurant")
RECIPES = ("baseline", "adv", "cad", "crr", "clean")
PERTURBATIONS = "swap,delete,insert,synonym"


class Job(NamedTuple):
    """One call of the trainer. `init` is a job to start from. `prepare_corpus` in reproduce.py explains the names."""

    name: str
    corpus: str
    tests: tuple[str, ...]
    settings: dict[str, Any]
    init: "Job | None" = None


def create_job(family: str, data: str, label: str, settings: dict[str, Any], init: Job | None = None) -> Job:
    corpus = f"semeval14-{data}" if data in DOMAINS else data
    tests = {"clipeval": (corpus,), "mams": (corpus, "arts-mams")}.get(
        data, (corpus, f"arts-{data}", f"probe-{corpus}")
    )
    return Job(f"{family}/{data}-{label}", corpus, tests, settings, init)


def create_crr_job(data: str, recipe: str, label: str = "", init: Job | None = None, **changes: Any) -> Job:
    settings = read_config("crr") | {"recipe": recipe} | ({} if recipe == "crr" else {"alpha": 1}) | changes
    return create_job("crr-paper", data, recipe + label, settings, init)


def create_clean_job(data: str, recipe: str, label: str = "", **changes: Any) -> Job:
    variants = {"views": None} if recipe == "baseline" else {"ops": PERTURBATIONS} if recipe == "adv" else {}
    return create_job(
        "clean-paper", data, recipe + label, read_config(f"clean-{data}") | {"recipe": recipe} | variants | changes
    )


def list_clean_jobs(data: str) -> list[Job]:
    augmented = [create_clean_job(data, "adv", f"-aug{views}", views=views) for views in (4, 8, 16)]
    return [create_clean_job(data, "baseline"), *augmented, create_clean_job(data, "clean")]


def create_minilm_job(
    data: str, recipe: str, label: str = "", seed: int = 0, init: Job | None = None, **changes: Any
) -> Job:
    """The product's defaults, with MiniLM."""
    return create_job(
        "minilm", data, f"{recipe}{label}-seed{seed}", {"model": MINILM, "recipe": recipe, "seed": seed} | changes, init
    )


def add_out_of_domain_tests(job: Job) -> Job:
    """A Restaurant run is also scored on two corpora that it was not trained for."""
    return job._replace(tests=(*job.tests, "polar-mams", "semeval14-laptop")) if "restaurant" in job.corpus else job


def remove_reversals(job: Job) -> Job:
    return job._replace(corpus=f"unreversed-{job.corpus}")


_CRR_MAIN = [create_crr_job(data, recipe) for data in DOMAINS for recipe in ("baseline", "cad", "crr")]
_ENCODERS = {"-bert": BERT, "-roberta": ROBERTA, "": "FacebookAI/roberta-large"}
_SAMPLE_SETTINGS = {"model": MINILM, "recipe": "crr", "epochs": 1, "fraction": 0.2}
_SAMPLE_JOB = Job(
    "sample/alpha1", "sample", ("sample", "probe-sample"), _SAMPLE_SETTINGS | {"alpha": 1, "seed": [0, 1]}
)

EXPERIMENTS: dict[str, list[Job]] = {
    # A quick test of the driver, which needs no public corpus.
    "sample": [
        _SAMPLE_JOB,
        _SAMPLE_JOB._replace(name="sample/alpha3", settings=_SAMPLE_SETTINGS | {"alpha": 3}, init=_SAMPLE_JOB),
    ],
    "crr-table2": _CRR_MAIN,
    "crr-table3": _CRR_MAIN,
    "crr-table4": [
        create_crr_job("restaurant", recipe, label, model=model)
        for label, model in _ENCODERS.items()
        for recipe in ("baseline", "adv", "crr")
    ],
    "crr-table5": [
        create_crr_job("mams", "baseline", f"-from-{recipe}", create_crr_job("restaurant", recipe), fraction=0.1)
        for recipe in ("baseline", "crr")
    ],
    "crr-table8": [
        create_crr_job("restaurant", "baseline"),
        create_crr_job("restaurant", "crr"),
        *(create_crr_job("restaurant", "crr", f"-{name}", divergence=name) for name in ("reverse-kl", "js")),
    ],
    "crr-table9": [
        create_crr_job("restaurant", "baseline"),
        *(create_crr_job("restaurant", recipe, "-adddiff", ops="adddiff") for recipe in ("adv", "crr")),
        *(create_crr_job("restaurant", recipe) for recipe in ("adv", "crr")),
    ],
    "crr-figure3": [
        create_crr_job(data, "crr", f"-alpha{alpha}", alpha=alpha) for data in DOMAINS for alpha in (0, 1, 3, 5)
    ],
    "clean-table2": [each for data in DOMAINS for each in list_clean_jobs(data)],
    "clean-table3": list_clean_jobs("clipeval"),
    "clean-table4": [
        create_clean_job(data, "clean", f"-views{views}", views=views) for data in DOMAINS for views in (4, 8, 16)
    ],
    "clean-table5": [create_clean_job(data, recipe) for data in DOMAINS for recipe in ("baseline", "clean")],
    "clean-figure5": [
        create_clean_job(data, "clean", f"-beta{n / 10}", beta=n / 10) for data in DOMAINS for n in range(1, 10)
    ],
    # What docs/results.md reports: sized for a CPU.
    "minilm": [
        add_out_of_domain_tests(create_minilm_job(data, recipe, seed=seed))
        for seed in range(3)
        for data in DOMAINS
        for recipe in RECIPES
    ],
    "minilm-robust": [
        add_out_of_domain_tests(create_minilm_job(data, "robust", seed=seed)) for seed in range(3) for data in DOMAINS
    ],
    "minilm-unreversed": [remove_reversals(create_minilm_job(data, "robust", "-unreversed")) for data in DOMAINS],
    "roberta-robust": [
        create_job("roberta", data, f"{recipe}-defaults-seed{seed}", {"model": ROBERTA, "recipe": recipe, "seed": seed})
        for seed in range(3)
        for recipe in ("robust", "baseline")
        for data in DOMAINS
    ],
    "minilm-extras": [
        *(create_minilm_job("clipeval", recipe) for recipe in ("baseline", "clean")),
        *(
            create_minilm_job(
                "mams",
                "baseline",
                f"-from-{recipe}",
                init=create_minilm_job("restaurant", recipe, seed=2),
                fraction=0.1,
            )
            for recipe in ("baseline", "crr")
        ),
        *(create_minilm_job("laptop", "crr", f"-{name}", divergence=name) for name in ("reverse-kl", "js")),
        *(create_minilm_job("laptop", recipe, "-adddiff", ops="adddiff") for recipe in ("adv", "crr")),
    ],
}
SWEEPS = {"sample": "alpha", "crr-figure3": "alpha", "clean-figure5": "beta"}
