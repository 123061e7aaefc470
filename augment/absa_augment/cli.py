"""`absa-augment`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option
lazy import pandas as pd

import absa_augment
from absa_corpora.cli.application import create_app, handle_cli_errors
from absa_corpora.cli.options import InputFactory, add_input_options
from absa_corpora.reporting.terminal import print_line, print_table
from absa_corpora.schema.records import POLARITIES
lazy from absa_augment.api.check import INVALID_ROW, LAYOUT_COLUMNS
lazy from absa_corpora.storage.manifest import Manifest

app = create_app(help=absa_augment.__doc__, no_args_is_help=True)

Corpus = Annotated[str, Argument(help="A file, a directory, or a name such as sample or semeval14-laptop:dev.")]
Shards = Annotated[Path, Argument(help="A directory from mix or probe.")]
OutputDirectory = Annotated[Path, Option("--output", "-o", help="The directory to write.")]
OutputFile = Annotated[Path, Option("--output", "-o", help="The file to write.")]
Seed = Annotated[int, Option(help="The same input, options and seed give the same rows.")]
Workers = Annotated[int, Option(help="Processes to use. Each takes about 1.5 GB while it parses.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Use the workers of this Dask scheduler.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace what robust-absa wrote to the directory before.")]
_MAX_PRINTED_FINDINGS, _MAX_PRINTED_INVALID_ROWS = 5, 100


@app.command()
@add_input_options
def check(
    create_input: InputFactory,
    corpora: Annotated[list[str], Argument(help="Files, directories or names. Several are compared for overlap.")],
    test: Annotated[list[str] | None, Option(help="The same as naming a further corpus.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Write every finding to this .csv file.")] = None,
) -> None:
    """Show what is read from a corpus, what is wrong with it, and where. The exit status is 1 if a row is invalid."""
    inputs = list(map(create_input, [*corpora, *(test or ())]))
    counts, examples, findings = absa_augment.check(*inputs, output=output)
    _print_frame("What was read", counts.drop(columns=LAYOUT_COLUMNS))
    _print_frame("How it was read", counts[["corpus", *LAYOUT_COLUMNS]])
    _print_frame("The first aspects", examples.assign(text=examples.text.str[:80]))
    for (corpus, kind), group in findings.groupby(["corpus", "kind"], sort=False):
        printed = group.head(_MAX_PRINTED_INVALID_ROWS if kind == INVALID_ROW else _MAX_PRINTED_FINDINGS)
        print_line(f"{corpus}: {kind} ({len(group):,})")
        for location, detail in zip(printed.place, printed.detail, strict=True):
            print_line(f"  {location}: {detail}")
        print("  … -o FILE.csv lists them all.\n" * (len(printed) < len(group)))
    if findings.empty:
        print("Nothing is wrong.")
    if (counts["bad rows"].any() and not inputs[0].skip_invalid) or not counts.aspects.all():
        raise SystemExit(1)


@app.command()
@add_input_options
def split(
    create_input: InputFactory,
    corpus: Corpus,
    output: OutputDirectory,
    group_by: Annotated[str | None, Option(help="A column whose equal values must stay in one split.")] = None,
    dev_fraction: Annotated[float, Option(help="The dev split's share.")] = 0.1,
    test_fraction: Annotated[float, Option(help="The test split's share.")] = 0.1,
    seed: Seed = 0,
    overwrite: Overwrite = False,
) -> None:
    """Make stratified train, dev and test splits that never divide a review."""
    splits = absa_augment.split(
        create_input(corpus),
        output,
        group_by=group_by,
        dev_fraction=dev_fraction,
        test_fraction=test_fraction,
        seed=seed,
        overwrite=overwrite,
    )
    rows = [
        (f"{name}.jsonl", frame.text.nunique(), len(frame), *((frame.polarity == label).sum() for label in POLARITIES))
        for name, frame in splits.items()
    ]
    print_table(f"{output} holds", ["file", "texts", "aspects", *POLARITIES], rows)


@app.command()
@add_input_options
def build_aspectset(
    create_input: InputFactory,
    corpus: Corpus,
    output: OutputFile,
    parser: Annotated[str, Option(help="spacy or benepar.")] = "spacy",
    parser_model: Annotated[str, Option(help="The name or directory of benepar's model.")] = "benepar_en3",
    workers: Workers = 1,
    scheduler: Scheduler = None,
) -> None:
    """Extract the phrase that judges each labelled aspect, to a Parquet file."""
    metadata = absa_augment.write_aspectset(
        create_input(corpus), output, parser=parser, parser_model=parser_model, workers=workers, scheduler=scheduler
    )
    rows = sorted(metadata["phrases"].items()) + [
        (f"no phrase: {reason}", n) for reason, n in metadata["skipped"].most_common()
    ]
    print_table(f"Wrote {metadata['phrases'].total()} phrases to {output}", ["", "aspects"], rows)


@app.command()
@add_input_options
def mix(
    create_input: InputFactory,
    corpus: Corpus,
    output: OutputDirectory,
    aspectset: Annotated[Path | None, Option(help="From build-aspectset. Without it, one is built.")] = None,
    ops: Annotated[
        str | None,
        Option(
            help="Operations, with commas: adddiffmix, adddiff, addsame, distract, swap, delete, insert, synonym, "
            "revtgt, revnon, reverse, keyboard, ocr, spelling, a name in --code, default or none. a+b applies b to "
            "the variants of a. The default serves every recipe."
        ),
    ] = None,
    code: Annotated[Path | None, Option(help="A Python file with your own operations, which --ops names.")] = None,
    variants: Annotated[int, Option(help="Draws of each operation.")] = 4,
    dev: Annotated[
        str | None, Option(help="The dev corpus. The default is its dev split, or a held-out share.")
    ] = None,
    dev_fraction: Annotated[float, Option(help="The share of reviews to hold out if there is no dev corpus.")] = 0.1,
    exclude: Annotated[
        list[str] | None, Option(help="A corpus whose sentences must stay out, as its own test split does. Repeatable.")
    ] = None,
    protect: Annotated[bool, Option(help="Keep perturbations off negations and opinion words.")] = True,
    seed: Seed = 0,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    overwrite: Overwrite = False,
) -> None:
    """Write a corpus and its variants as Parquet shards, for absa-train or pandas. Run again, it resumes."""
    manifest = absa_augment.mix(
        create_input(corpus),
        output,
        aspectset=aspectset,
        ops=ops,
        code=code,
        variants=variants,
        dev=create_input(dev) if dev else None,
        dev_fraction=dev_fraction,
        exclude=[create_input(each) for each in exclude or ()],
        protect=protect,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        overwrite=overwrite,
    )
    _print_manifest(output, manifest)


@app.command()
@add_input_options
def probe(
    create_input: InputFactory,
    corpus: Corpus,
    output: OutputDirectory,
    aspectset: Annotated[Path, Option(help="From build-aspectset, on your training data.")],
    seed: Seed = 0,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    overwrite: Overwrite = False,
) -> None:
    """Turn a labelled test set into an ARTS-style one, for absa-eval."""
    manifest = absa_augment.probe(
        create_input(corpus),
        output,
        aspectset=aspectset,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        overwrite=overwrite,
    )
    _print_manifest(output, manifest)


@app.command()
def report(
    shards: Shards,
    output: OutputFile,
    limit: Annotated[int, Option(help="With more rows, a sample is printed.")] = 5000,
) -> None:
    """Write an HTML page with each variant beside its source."""
    with handle_cli_errors():
        absa_augment.report(shards, output, limit=limit)
        print_line(f"Wrote {output}")


@app.command()
def export(
    shards: Shards,
    output: OutputFile,
    format: Annotated[
        str | None, Option(help="csv, or the $T$ lines of pyabsa or absa-pytorch. [default: by the suffix]")
    ] = None,
    split: Annotated[str | None, Option(help="train, dev or test. [default: train, or a probe's test]")] = None,
    ops: Annotated[str | None, Option(help="The operations to write, with commas. [default: all]")] = None,
) -> None:
    """Write shards as CSV or as $T$ lines, to train with another tool."""
    with handle_cli_errors():
        count = absa_augment.export(shards, output, format=format, split=split, ops=ops)
        print_line(f"Wrote {count} rows to {output}")


def _print_frame(title: str, frame: pd.DataFrame) -> None:
    print_table(title, list(frame), frame.fillna("").itertuples(index=False))


def _print_manifest(output: Path, manifest: Manifest) -> None:
    rows = [
        (op, counts["written"], sum(counts["skipped"].values()), next(iter(counts["skipped"]), ""))
        for op, counts in manifest["operations"].items()
    ]
    sizes = " and ".join(f"{count} {split}" for split, count in manifest["splits"].items())
    print_table(f"{output} holds {sizes} aspects", ["operation", "rows", "skipped", "mostly because"], rows)
    for reason, count in manifest["left_out"].items():
        if count:
            print_line(f"Omitted from the corpus: {count} ({reason})")
